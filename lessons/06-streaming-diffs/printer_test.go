package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/delta"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

func TestThePrinterKeepsWorkersApart(t *testing.T) {
	var out strings.Builder
	p := console.NewPrinter(&out)
	for range 2 {
		p.Thinking(chatstream.Event{Mode: delta.Reasoning, Node: "worker", MessageID: "m1", Text: "Hm."})
	}
	for i, text := range []string{"Os", "lo", "Lima"} {
		p.Print(chatstream.Event{Mode: stream.Tokens, Node: "worker", Task: graph.Task{ID: i / 2}, Text: text})
	}
	p.EndLine()
	assert.Equal(t, "worker (thinking)\nworker Oslo\nworker Lima\n", out.String())
}
