package nativemsg

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzFrames(f *testing.F) {
	framed := func(size uint32, body string) []byte {
		return append(binary.NativeEndian.AppendUint32(nil, size), body...)
	}
	for _, seed := range [][]byte{
		nil, {1, 0}, framed(0, ""), framed(2, "{}"), framed(9, "{}"), framed(1, "{}"), framed(MaxFrame+1, "{}"), framed(1<<32-1, ""),
		append(framed(7, `{"a":1}`), framed(4, "null")...),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		in := bytes.NewReader(stream)
		for {
			rest := stream[len(stream)-in.Len():]
			var message json.RawMessage
			err := Read(in, &message)
			if len(rest) == 0 {
				require.Equal(t, io.EOF, err)
				return
			}
			require.NotErrorIs(t, err, io.EOF, "a cut message must not pass for a clean end")
			var body []byte
			if len(rest) >= 4 {
				if size := int(binary.NativeEndian.Uint32(rest)); size <= MaxFrame && size <= len(rest)-4 {
					body = rest[4 : 4+size]
				}
			}
			require.Equal(t, json.Valid(body), err == nil, "error: %v", err)
			if err != nil {
				return
			}
			require.Equal(t, len(rest)-4-len(body), in.Len(), "the next message must stay unread")

			var again bytes.Buffer
			require.NoError(t, Write(&again, message))
			require.NoError(t, Read(&again, new(json.RawMessage)))
			require.Zero(t, again.Len())
		}
	})
}
