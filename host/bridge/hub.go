package bridge

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/gorilla/websocket"

	"jevbrowser/host/notify"
	"jevbrowser/schemas"
)

// Hub holds the connected extensions.
type Hub struct {
	// Build is the extension build that this service speaks with.
	Build string
	// Name gives the lasting name of one of the user's profiles.
	Name func(schemas.Hello) string
	// OnEvent must not wait for the extension, whose replies arrive on the same goroutine.
	OnEvent func(schemas.Event)
	// Changed is raised when an extension connects or leaves.
	Changed *notify.Signal

	mu       sync.Mutex
	links    map[string]*Link
	reloaded map[schemas.Hello]bool
}

// Serve runs one extension's connection until it ends.
func (h *Hub) Serve(socket *websocket.Conn) {
	link := newLink(socket)
	defer close(link.closed)
	defer socket.Close()
	first, err := link.read()
	if err != nil || first.Hello == nil || first.Hello.ProfileID == "" {
		slog.Warn("an extension connected without a greeting", "error", err)
		return
	}
	link.Hello = *first.Hello
	link.Profile = schemas.Profile{ID: cmp.Or(link.Hello.Instance, link.Hello.ProfileID), Outdated: link.Hello.Build != h.Build}
	if link.Hello.Instance == "" {
		link.Profile.Name = h.Name(link.Hello)
	}
	if link.Profile.Outdated && h.firstTime(link.Hello) {
		_ = link.Send(schemas.Command{Reload: &schemas.Empty{}})
	} else {
		h.add(link)
		defer h.remove(link)
	}
	err = link.receive(h.OnEvent)
	slog.Info("extension left", "profile", link.Profile.Name, "cause", err)
}

// firstTime keeps an extension that a reload does not mend from being reloaded forever.
func (h *Hub) firstTime(hello schemas.Hello) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.reloaded == nil {
		h.reloaded = map[schemas.Hello]bool{}
	}
	first := !h.reloaded[hello]
	h.reloaded[hello] = true
	return first
}

func (h *Hub) add(link *Link) {
	defer h.Changed.Raise()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.links == nil {
		h.links = map[string]*Link{}
	}
	if earlier := h.links[link.Profile.ID]; earlier != nil {
		_ = earlier.socket.Close()
	}
	h.links[link.Profile.ID] = link
}

func (h *Hub) remove(link *Link) {
	defer h.Changed.Raise()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.links[link.Profile.ID] == link {
		delete(h.links, link.Profile.ID)
	}
}

// Link gives the connection of a profile or launched browser, or nil.
func (h *Hub) Link(id string) *Link {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.links[id]
}

// Await gives that connection once it is there, or nil when ctx ends first.
func (h *Hub) Await(ctx context.Context, id string) *Link {
	var link *Link
	h.Changed.Until(ctx, func() bool {
		link = h.Link(id)
		return link != nil
	})
	return link
}

// Own lists the connections of the user's own browsers, by name.
func (h *Hub) Own() []*Link {
	h.mu.Lock()
	defer h.mu.Unlock()
	var own []*Link
	for _, link := range h.links {
		if link.Hello.Instance == "" {
			own = append(own, link)
		}
	}
	slices.SortFunc(own, func(a, b *Link) int { return cmp.Compare(a.Profile.Name, b.Profile.Name) })
	return own
}
