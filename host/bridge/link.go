// Package bridge is the service's side of the connection to the extension.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"jevbrowser/schemas"
)

const (
	// maxMessage is far above the largest observation that the collector's own limits allow.
	maxMessage = 128 << 20
	// commandTimeout is above every wait of the extension's own, so it ends only a command that is lost.
	commandTimeout = 60 * time.Second
	haltTimeout    = 3 * time.Second
	// silenceTimeout is three missed keep-alive messages.
	silenceTimeout = 70 * time.Second
)

// errUnsent marks a command that surely never reached the extension.
var errUnsent = errors.New("not sent")

// Link is one extension's connection.
type Link struct {
	Hello   schemas.Hello
	Profile schemas.Profile

	socket  *websocket.Conn
	closed  chan struct{}
	writing sync.Mutex

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan *schemas.Reply
}

func newLink(socket *websocket.Conn) *Link {
	socket.SetReadLimit(maxMessage)
	return &Link{socket: socket, closed: make(chan struct{}), waiting: map[int]chan *schemas.Reply{}}
}

func (l *Link) read() (schemas.Message, error) {
	var message schemas.Message
	_ = l.socket.SetReadDeadline(time.Now().Add(silenceTimeout))
	_, data, err := l.socket.ReadMessage()
	if err != nil {
		return message, err
	}
	return message, json.Unmarshal(data, &message)
}

// receive hands out replies and events until the connection ends.
func (l *Link) receive(onEvent func(schemas.Event)) error {
	for {
		message, err := l.read()
		switch {
		case err != nil:
			return err
		case message.Event != nil:
			onEvent(*message.Event)
		case message.Reply != nil:
			l.mu.Lock()
			if waiter, ok := l.waiting[message.Reply.ID]; ok {
				delete(l.waiting, message.Reply.ID)
				waiter <- message.Reply
			}
			l.mu.Unlock()
		}
	}
}

// Send sends a command whose reply nobody waits for.
func (l *Link) Send(command schemas.Command) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_ = l.socket.SetWriteDeadline(time.Now().Add(commandTimeout))
	return l.socket.WriteJSON(command)
}

// Call sends a command and waits for its reply. When ctx ends first it halts the command, and still
// waits a moment to learn how far that got.
func (l *Link) Call(ctx context.Context, command schemas.Command) (*schemas.Reply, error) {
	disconnected := &schemas.Failure{Code: schemas.FailDisconnected, Message: "the connection to the browser broke"}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%w: %w", errUnsent, context.Cause(ctx))
	}
	waiter := make(chan *schemas.Reply, 1)
	l.mu.Lock()
	l.lastID++
	command.ID = l.lastID
	l.waiting[command.ID] = waiter
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		delete(l.waiting, command.ID)
		l.mu.Unlock()
	}()
	if err := l.Send(command); err != nil {
		_ = l.socket.Close()
		return nil, fmt.Errorf("%w: %w", errUnsent, disconnected)
	}

	timeout := time.NewTimer(commandTimeout)
	defer timeout.Stop()
	halt := schemas.Command{Task: command.Task, Halt: &schemas.Empty{}}
	for interrupted := ctx.Done(); ; {
		select {
		case reply := <-waiter:
			return reply, nil
		case <-l.closed:
			if len(waiter) == 0 {
				return nil, disconnected
			}
		case <-interrupted:
			interrupted = nil
			_ = l.Send(halt)
			timeout.Reset(haltTimeout)
		case <-timeout.C:
			_ = l.Send(halt)
			return nil, &schemas.Failure{Code: schemas.FailUnresponsive, Message: "the browser did not answer"}
		}
	}
}

// Pending counts the commands that await a reply.
func (l *Link) Pending() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.waiting)
}
