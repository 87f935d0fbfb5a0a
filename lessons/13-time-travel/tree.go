package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

type entry = timetravel.Entry[chat.State, chat.Update]

// maxIndent is how many forks deep the tree is drawn, so that it fits its width.
const maxIndent = 12

// listed is a checkpoint as -json prints it. It leaves the state out, which
// would make the listing quadratic. -at prints that.
type listed struct {
	Checkpoint int64                      `json:"checkpoint"`
	Parent     int64                      `json:"parent"`
	Writes     []graph.Write[chat.Update] `json:"writes"`
	Next       []string                   `json:"next"`
}

func showTree(ctx context.Context, s *program.Session, thread conversation.Thread) error {
	history, err := timetravel.History(ctx, thread)
	if err != nil {
		return err
	}
	if len(history) == 0 {
		s.Printf("thread %q has no checkpoint\n", thread.ID)
		return nil
	}
	for _, e := range history {
		s.Emit(listed{e.Checkpoint, e.Parent, append([]graph.Write[chat.Update]{}, e.Writes...), draw.Nodes(e.Next)})
	}
	s.Printf("thread %q, with * at its head\n%s", thread.ID, drawTree(history))
	return nil
}

// drawTree gives each checkpoint a line. An only child stands right under its
// parent, so the drawing moves to the right only where the thread forks.
func drawTree(history []entry) string {
	children := map[int64][]entry{}
	for _, e := range history {
		children[e.Parent] = append(children[e.Parent], e)
	}
	head := history[len(history)-1].Checkpoint
	width := len(fmt.Sprint(head))
	var out strings.Builder
	row := func(rails string, e entry) {
		mark := " "
		if e.Checkpoint == head {
			mark = "*"
		}
		fmt.Fprintln(&out, term.Clip(fmt.Sprintf("%s %*d %s%s", mark, width, e.Checkpoint, rails, label(e)), 100))
	}
	var below func(id int64, rails string, depth int)
	below = func(id int64, rails string, depth int) {
		for ; len(children[id]) == 1; id = children[id][0].Checkpoint {
			row(rails, children[id][0])
		}
		for i, child := range children[id] {
			fork, rail := "├─ ", "│  "
			if i == len(children[id])-1 {
				fork, rail = "└─ ", "   "
			}
			if depth >= maxIndent {
				fork, rail = fmt.Sprintf("(after %d) ", id), ""
			}
			row(rails+fork, child)
			below(child.Checkpoint, rails+rail, depth+1)
		}
	}
	below(0, "", 0)
	return out.String()
}

// label says on one line who wrote a checkpoint, and what.
func label(e entry) string {
	if len(e.Writes) == 0 {
		return fmt.Sprintf("(back to %d)", e.Parent)
	}
	node := e.Writes[len(e.Writes)-1].Node
	var said []string
	for _, write := range e.Writes {
		if node == graph.Start && write.Node != graph.Start {
			continue // work that the input found finished
		}
		for _, m := range write.Update.Messages {
			said = append(said, m.Text())
			if reply, ok := m.(message.AIMessage); ok {
				for _, call := range reply.ToolCalls {
					said = append(said, call.Name+" "+cmp.Or(call.InvalidArgs, string(call.Args)))
				}
			}
		}
	}
	if node == graph.Start {
		node = "input"
	}
	said = slices.DeleteFunc(said, func(text string) bool { return text == "" })
	return term.Line(term.Pad(node, 6) + " " + strings.Join(said, " | "))
}
