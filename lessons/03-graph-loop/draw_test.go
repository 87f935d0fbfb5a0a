package main_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

func TestGraphDrawsEachNodeOnce(t *testing.T) {
	assert.Equal(t, `Start
├──> a
│    └──> c
│         ├─?> End
│         └─?> c (again)
└──> b
     ├──> End
     └──> c (again)
`, draw.Graph([]graph.Link{
		{From: graph.Start, To: "a"}, {From: graph.Start, To: "b"},
		{From: "a", To: "c"}, {From: "b", To: graph.End}, {From: "b", To: "c"},
		{From: "c", To: graph.End, Routed: true}, {From: "c", To: "c", Routed: true},
	}))
}

func TestMessagesWrapsUnderTheText(t *testing.T) {
	words := func(n int) string { return strings.TrimSpace(strings.Repeat("rain ", n)) }
	got := draw.Messages([]message.BaseMessage{message.Human(words(20)), message.AI("a\n\nb\x1b")}, "  ")
	assert.Equal(t, "  human  "+words(18)+"\n         "+words(2)+"\n  ai     a\n\n         b\\x1b\n", got)
	assert.Equal(t, "  (no messages)\n", draw.Messages(nil, "  "))
}
