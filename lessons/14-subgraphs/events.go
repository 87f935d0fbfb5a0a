package main

import (
	"context"
	"encoding/json"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/delta"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

// rail stands in front of each row of a child.
const rail = "  │ "

// nestedEvent is how -json prints an update or a token of a child. The
// supervisor's own events are as in lesson 06, and have no path.
type nestedEvent struct {
	Path   []string        `json:"path"`
	Node   string          `json:"node"`
	Update json.RawMessage `json:"update,omitempty"`
	Token  string          `json:"token,omitempty"`
}

// play streams one run, children included.
func play(ctx context.Context, s *program.Session, turn session.Turn) error {
	modes, err := chatstream.ModeNamed(s.Mode)
	if err != nil {
		return err
	}
	if modes == stream.Updates {
		modes |= stream.Nested
	}
	v := view{session: s, deltas: modes == delta.All, printer: console.NewPrinter(s.Out)}
	defer v.printer.EndLine()
	if turn.Text != "" {
		v.printer.Row("you", turn.Text)
	}
	for event, err := range stream.Events(ctx, turn.Run, modes) {
		if err == nil {
			err = v.show(event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type view struct {
	session *program.Session
	printer *console.Printer
	deltas  bool   // whether -mode is deltas
	under   string // the path of the last event
}

func (v *view) show(event chatstream.Event) error {
	path := namesOf(event.Path)
	if under := strings.Join(path, " > "); under != v.under {
		v.printer.EndLine()
		if v.under = under; under != "" {
			v.session.Printf("  in %s\n", term.Line(under))
		}
	}
	line, err := v.asJSON(event, path)
	if err != nil {
		return err
	}
	v.session.Emit(line)
	if len(path) > 0 {
		event.Node = rail + event.Node
	}
	if event.Mode != stream.Nested {
		v.printer.Print(event)
		return nil
	}
	var update chat.Update // every child here is a conversation
	if err := json.Unmarshal(event.Data, &update); err != nil {
		return err
	}
	rows := session.Hang(event.Node+" ", console.Describe(update), len("human  "))
	v.session.Println(strings.ReplaceAll(rows, "\n    ", "\n"+rail))
	return nil
}

func (v *view) asJSON(event chatstream.Event, path []string) (json.RawMessage, error) {
	switch {
	case v.deltas:
		return delta.JSON(event)
	case len(path) == 0:
		return chatstream.JSON(event)
	default:
		return json.Marshal(nestedEvent{Path: path, Node: event.Node, Update: event.Data, Token: event.Text})
	}
}

// namesOf names each task by its node and, if it answers a call, by that call.
func namesOf(path []graph.Task) []string {
	names := make([]string, len(path))
	for i, task := range path {
		names[i] = task.Node
		var call message.ToolCall
		if json.Unmarshal(task.Input, &call) == nil && call.Name != "" {
			names[i] += "/" + call.Name + "/" + call.ID
		}
	}
	return names
}
