// Lesson 03's program draws a graph, runs it, and shows each step.
package main

import (
	"cmp"
	"context"
	"flag"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

type options struct {
	naive, chatbot bool
	limit          int
}

func lesson() program.Program {
	var o options
	return program.Program{
		Name:  "03-graph-loop",
		About: "Draws a graph with a cycle, runs it on each turn, and shows each step. With -json it prints the steps, or with -naive or -chatbot the stored messages.",
		Demo:  []string{"What is my name?"},
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&o.naive, "naive", false, "use no graph: make one model call for each turn")
			flags.BoolVar(&o.chatbot, "chatbot", false, "run the one-node graph of exercise 3.5")
			flags.IntVar(&o.limit, "limit", graph.DefaultLimit, "the most `steps` that one run may take")
		},
		Run: o.run,
	}
}

func (o *options) run(ctx context.Context, s *program.Session) error {
	model := wire.New(s.Endpoint.Config()).Ask
	switch {
	case o.naive && o.chatbot, s.IsSet("limit") && (o.naive || o.chatbot):
		return program.Usagef("give at most one of -naive, -chatbot and -limit")
	case o.limit < 1:
		return program.Usagef("-limit must be 1 or more, not %d", o.limit)
	case o.naive:
		return callOnce(ctx, s, model)
	case o.chatbot:
		return runChatbot(ctx, s, model)
	}
	b := newReceptionist(model)
	b.Limit = o.limit
	g, err := b.Compile()
	if err != nil {
		return err
	}
	s.Printf("%s", draw.Graph(g.Links()))
	return showSteps(ctx, s, g)
}

// showSteps makes a run of each turn. A run starts from an empty state, so its
// input is the conversation so far and the new turn.
func showSteps(ctx context.Context, s *program.Session, g *chat.Graph) error {
	var history chat.Messages
	for turn := range s.Turns() {
		number := 0
		for step, err := range g.Start(chat.Add(append(history, message.Human(turn))...))(ctx) {
			if err != nil {
				return err
			}
			showStep(s, number, step)
			history = step.State.Messages
			number++
		}
	}
	return nil
}

func showStep(s *program.Session, number int, step chat.Step) {
	next := draw.Nodes(step.Next)
	s.Emit(struct {
		Step   int                        `json:"step"`
		Writes []graph.Write[chat.Update] `json:"writes"`
		State  chat.State                 `json:"state"`
		Next   []string                   `json:"next"`
	}{number, step.Writes, step.State, next})
	for _, write := range step.Writes {
		s.Printf("\nStep %d: %s wrote\n%s", number, draw.Name(write.Node), draw.Messages(write.Update.Messages, "  "))
	}
	s.Printf("  Messages in the state: %d. Next: %s.\n", len(step.State.Messages), cmp.Or(strings.Join(next, ", "), "nothing"))
}

func runChatbot(ctx context.Context, s *program.Session, model llm.Model) error {
	g, err := chat.NewChatbot(model)
	if err != nil {
		return err
	}
	s.Printf("%s\n", draw.Graph(g.Links()))
	var history []message.SerializedMessage
	for turn := range s.Turns() {
		shown := len(history)
		history = append(history, message.SerializedMessage{Type: message.TypeHuman, Content: message.Text(turn)})
		if history, err = chat.RunChat(ctx, g, history); err != nil {
			return err
		}
		s.Println(message.StoredTranscript(history[min(shown, len(history)):]))
		s.Emit(history)
	}
	return nil
}

// callOnce is as far as lesson 02 goes. It uses none of this lesson's exercises.
func callOnce(ctx context.Context, s *program.Session, model llm.Model) error {
	s.Printf("On file: %s\n\n", onFile)
	for turn := range s.Turns() {
		question := message.Human(turn)
		reply, err := model(ctx, llm.Request{Messages: chat.Messages{question}})
		if err != nil {
			return err
		}
		both := chat.Add(question, reply).Messages
		s.Printf("%s", draw.Messages(both, ""))
		s.Emit(both)
	}
	return nil
}
