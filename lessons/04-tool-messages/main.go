// Lesson 04's program runs the forecaster, and shows each request as the model saw it.
package main

import (
	"context"
	"flag"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/demo"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

func lesson() program.Program {
	var showNaive bool
	return program.Program{
		Name:  "04-tool-messages",
		About: "Runs the forecaster, and shows each request as the model saw it. Each turn starts afresh. With -json it prints the state after each turn.",
		Demo:  []string{"what is the weather outside?"},
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&showNaive, "naive", false, "show tool results being sent back the wrong way")
		},
		Run: func(ctx context.Context, s *program.Session) error {
			switch {
			case showNaive && !s.Demo:
				return program.Usagef("-naive takes no turns")
			case showNaive:
				return naive(ctx, s)
			}
			return forecast(ctx, s)
		},
	}
}

func forecast(ctx context.Context, s *program.Session) error {
	g, err := demo.Forecaster(demo.ShowRequests(s.Out, demo.Model(s.Endpoint)))
	if err != nil {
		return err
	}
	ctx = forecaster.WithUser(ctx, s.User)
	gap := ""
	if s.Demo {
		s.Printf("%s\n", draw.Graph(g.Links()))
	}
	for turn := range s.Turns() {
		s.Printf("%s", gap)
		gap = "\n"
		state, err := g.Start(chat.Add(message.Human(turn))).Final(ctx)
		if err != nil {
			return err
		}
		s.Printf("Answer\n%s", draw.Messages(state.Messages[len(state.Messages)-1:], "  "))
		s.Emit(state)
	}
	return nil
}
