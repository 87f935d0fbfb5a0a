package sse_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/sse"
)

func TestReadSkipsCommentsAndReportsACut(t *testing.T) {
	stream := ": hello\n\nevent:a\r\ndata:1\r\n\r\ndata: 2\n\nevent: b\ndata: 3\n"
	var read []sse.Event
	var last error
	for event, err := range sse.Read(iotest.OneByteReader(strings.NewReader(stream))) {
		if last = err; err == nil {
			read = append(read, event)
		}
	}
	require.Equal(t, []sse.Event{{Name: "a", Data: "1"}, {Data: "2"}}, read)
	require.ErrorIs(t, last, io.ErrUnexpectedEOF)
}
