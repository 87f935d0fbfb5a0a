package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

const (
	diffWidth  = 66 // columns
	stateShown = 10 // messages
)

// printDiffs plays the part of a page: it keeps a state of its own, and brings
// that up to date with each event.
func printDiffs(ctx context.Context, s *program.Session, thread conversation.Thread, turn session.Turn) error {
	const modes = stream.Updates | stream.Values
	events := stream.Events(ctx, turn.Run, modes) // for -resume, which has no message to send
	if turn.Text != "" {
		said := []message.SerializedMessage{{Type: message.TypeHuman, Content: message.Text(turn.Text)}}
		events = chatstream.StreamChat(ctx, thread, said, modes)
	}
	var state chat.State
	started := false
	for event, err := range events {
		if err == nil {
			state, err = stream.Rebuild(chat.Reduce, state, event)
		}
		switch {
		case err != nil:
			return err
		case event.Mode == stream.Updates:
			printRow(s, event.Node, console.Describe(event.Update), letters(state, len(event.Update.Messages)))
		case !started && turn.Text != "":
			s.Printf("%-7s%s  state\n", "node", term.Pad("diff", diffWidth))
			printRow(s, "(you)", "human  "+strings.ReplaceAll(turn.Text, "\n", "\n       "), letters(state, 1))
		}
		started = true
	}
	if !started {
		return errors.New("the run sent no events: solve exercises 6.1 and 6.2 first")
	}
	return nil
}

func printRow(s *program.Session, node, diff, state string) {
	for line := range strings.SplitSeq(session.WrapTranscript(diff, diffWidth), "\n") {
		s.Println(strings.TrimRight(fmt.Sprintf("%-7s%s  %s", node, term.Pad(line, diffWidth), state), " "))
		node, state = "", ""
	}
}

// letters shows a state by the initials of its last messages, the newest few in
// capitals.
func letters(state chat.State, newest int) string {
	var shown []string
	from := max(len(state.Messages)-stateShown, 0)
	if from > 0 {
		shown = append(shown, fmt.Sprintf("%d+", from))
	}
	for i := from; i < len(state.Messages); i++ {
		initial := string(state.Messages[i].Type())[:1]
		if i >= len(state.Messages)-newest {
			initial = strings.ToUpper(initial)
		}
		shown = append(shown, initial)
	}
	return strings.Join(shown, " ")
}
