package chunks_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/shared/mock"
)

func TestHalfAReplyIsNoReply(t *testing.T) {
	half := "data: " + text("Sun").json + "\n\n"
	for name, reply := range map[string]mock.Reply{
		"cut":                 {Content: "It is sunny in Oslo.", Cut: true},
		"ends early":          {Chunks: []string{half}},
		"finishes in error":   {Chunks: []string{half, "data: " + finish("error").json + "\n\n", "data: [DONE]\n\n"}},
		"has only its [DONE]": {Chunks: []string{"data: [DONE]\n\n"}},
	} {
		_, err := chunks.Model(newClient(t, mock.Options{Script: []mock.Reply{reply}}))(t.Context(), question)
		require.ErrorIs(t, err, chunks.ErrTruncated, name)
	}
}

func TestARefusalKeepsItsWords(t *testing.T) {
	_, err := chunks.Model(newClient(t, mock.Options{Script: []mock.Reply{{Status: 400, Error: "no such thing"}}}))(t.Context(), question)
	require.ErrorContains(t, err, "no such thing")
}
