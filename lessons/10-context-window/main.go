// Lesson 10's program plots the size of each request over a long conversation,
// or holds your own conversation to a budget.
package main

import (
	"context"
	"flag"
	"fmt"
	"slices"

	"example.com/agent-workbook/internal/models"
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson(plotTurns).Main() }

// A strategy is one way to deal with a growing thread.
type strategy struct {
	name, label string
	mark        byte // in the plot
}

var strategies = []strategy{{"all", "no limit", '#'}, {"trim", "trimming", '-'}, {"summary", "a summary", 'o'}}

type options struct {
	keep           string
	budget, window int
	turns          int // in the plot
}

func lesson(turns int) program.Program {
	o := options{turns: turns}
	return program.Program{
		Name: "10-context-window",
		About: "Plots the tokens in each request over 100 turns: with no limit, with trimming and with a summary. " +
			"Given turns, -live, -db or -mode, it holds a conversation within the budget instead.",
		Demo: []string{introduction, "what is the weather outside?", lastQuestion},
		Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&o.keep, "keep", "summary", "`WHAT` to do with old turns: all, trim or summary; a plot then shows only that")
			flags.IntVar(&o.budget, "budget", 1000, "the most `TOKENS` in one request")
			flags.IntVar(&o.window, "window", 0, "make the mock refuse a request of more `TOKENS` than this")
		},
		Run: func(ctx context.Context, s *program.Session) error { return run(ctx, s, o) },
	}
}

func run(ctx context.Context, s *program.Session, o options) error {
	chosen := slices.IndexFunc(strategies, func(s strategy) bool { return s.name == o.keep })
	switch {
	case chosen < 0:
		return program.Usagef("-keep is %q, but must be all, trim or summary", o.keep)
	case o.budget <= 0:
		return program.Usagef("-budget is %d, but must be above 0", o.budget)
	case o.window < 0:
		return program.Usagef("-window is %d, but must be above 0", o.window)
	case o.window > 0 && s.Live:
		return program.Usagef("-window sets up the mock, so it cannot go with -live: use -budget")
	}
	if o.window > 0 {
		s.Endpoint.HTTPClient = mock.New(mock.Options{ContextWindow: o.window, Forget: true}).HTTPClient()
	}
	model := models.New(s)

	// The plot takes some 600 requests, which nobody should pay for by accident.
	if !s.Demo || s.Live || s.DB != "" || s.IsSet("mode") {
		return converse(ctx, s, model, o)
	}
	if s.IsSet("keep") {
		return compare(ctx, s, model, strategies[chosen:chosen+1], o.budget, o.turns)
	}
	return compare(ctx, s, model, strategies, o.budget, o.turns)
}

// newForecaster returns the forecaster, with the strategy that keep names.
func newForecaster(model llm.Model, keep string, budget int) (*chat.Graph, error) {
	config, err := forecaster.Config(model)
	if err != nil {
		return nil, err
	}
	if keep == "all" {
		return agent.Compile(config)
	}
	b, err := window.New(config, window.Options{Budget: budget, Summarise: keep == "summary"}, agent.New)
	if err != nil {
		return nil, err
	}
	return b.Compile()
}

// converse plays the user's turns, and reports the size of each request.
func converse(ctx context.Context, s *program.Session, model llm.Model, o options) error {
	g, err := newForecaster(func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		stream.Report(ctx, fmt.Sprintf("sending %d messages, about %d tokens", len(request.Messages), window.RequestTokens(request)))
		return model(ctx, request)
	}, o.keep, o.budget)
	if err != nil {
		return err
	}
	return console.Chat{Graph: g, Also: stream.Progress}.Run(ctx, s)
}
