// Package nativemsg is the native host: the program that Chrome starts to learn where the service is.
package nativemsg

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// MaxFrame is the size limit of a message, the same that Chrome sets for a host's replies.
const MaxFrame = 1 << 20

// Read decodes one message: a 32-bit length in native byte order, then that much JSON. A clean end of
// the input is io.EOF.
func Read(in io.Reader, message any) error {
	var size uint32
	switch err := binary.Read(in, binary.NativeEndian, &size); {
	case errors.Is(err, io.EOF):
		return io.EOF
	case err != nil:
		return fmt.Errorf("native message cut inside its length: %w", err)
	case size > MaxFrame:
		return fmt.Errorf("native message of %d bytes is over the limit of %d", size, MaxFrame)
	}
	body := make([]byte, size)
	if got, err := io.ReadFull(in, body); err != nil {
		return fmt.Errorf("native message cut after %d of %d bytes", got, size)
	}
	if err := json.Unmarshal(body, message); err != nil {
		return fmt.Errorf("native message is not JSON: %w", err)
	}
	return nil
}

// Write encodes one message.
func Write(out io.Writer, message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	_, err = out.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(body))), body...))
	return err
}
