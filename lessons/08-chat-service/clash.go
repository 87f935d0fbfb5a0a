package main

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/program"
)

// clash plays two browser tabs on one thread, with nothing between them and the
// agent. It needs none of this lesson's exercises.
func clash(ctx context.Context, s *program.Session, g *chat.Graph) error {
	thread := conversation.In(g, new(store.Memory), "trip")
	ask := func(tab, text string, meanwhile func() error) error {
		s.Printf("%s sends %q\n", tab, text)
		for step, err := range thread.Start(chat.Add(message.Human(text)))(ctx) {
			if err != nil {
				s.Printf("%s fails: %v\n", tab, err)
				return nil
			}
			if step.Checkpoint == 1 {
				if err := meanwhile(); err != nil {
					return err
				}
			}
		}
		s.Printf("%s is answered\n", tab)
		return nil
	}
	err := ask("tab 1", "Weather in Oslo?", func() error { return ask("tab 2", "Weather in Lima?", nil) })
	if err != nil {
		return err
	}
	status, err := thread.Status(ctx)
	if err != nil {
		return err
	}
	s.Printf("\nThe thread now holds:\n%s\n", clip(message.Transcript(status.State.Messages)))
	s.Emit(status.State)
	return nil
}
