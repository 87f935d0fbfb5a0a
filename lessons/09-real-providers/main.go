// Lesson 09 runs the forecaster on a model that copes with real servers.
package main

import (
	"context"
	"flag"
	"slices"
	"strings"
	"time"

	"example.com/agent-workbook/internal/models"
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/demo"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

// settings holds this lesson's own flags.
type settings struct {
	flags             *flag.FlagSet
	dialect, fallback string
	budget, maxTokens int
	timeout           time.Duration
	naive             bool
}

func lesson() program.Program {
	var o settings
	return program.Program{
		Name: "09-real-providers",
		About: "Runs the forecaster on a model that copes with each provider's dialect and faults. " +
			"With no flag and no argument, it compares that model with lesson 06's.",
		Demo: []string{"what is the weather outside?", "Are you sure?"},
		Flags: func(flags *flag.FlagSet) {
			o.flags = flags
			flags.StringVar(&o.dialect, "dialect", "", "have the mock imitate the provider `NAME`: "+strings.Join(mock.Dialects(), ", "))
			flags.StringVar(&o.fallback, "fallback", "", "ask this `MODEL`, on the same server, when the first is out of service")
			flags.IntVar(&o.budget, "budget", 0, "stop calling the model once this process has spent `N` tokens")
			flags.IntVar(&o.maxTokens, "max-tokens", 0, "let one reply take at most `N` tokens")
			flags.DurationVar(&o.timeout, "timeout", provider.DefaultTimeout, "give up when the server adds nothing to its reply for this `TIME`")
			flags.BoolVar(&o.naive, "naive", false, "use lesson 06's model without package tidy, so that it trusts go-openai")
		},
		Run: o.run,
	}
}

func (o *settings) run(ctx context.Context, s *program.Session) error {
	if err := o.check(s); err != nil {
		return err
	}
	if s.Demo && o.flags.NFlag() == 0 {
		return compare(ctx, s)
	}
	if o.dialect != "" {
		s.Endpoint.HTTPClient = mock.New(mock.Options{Dialect: o.dialect, Forget: true}).HTTPClient()
	}
	g, err := demo.Forecaster(o.model(s))
	if err != nil {
		return err
	}
	return console.Chat{Graph: g}.Run(ctx, s)
}

func (o *settings) check(s *program.Session) error {
	switch {
	case s.IsSet("dialect") && s.Live:
		return program.Usagef("-dialect is for the mock; with -live, the model works out the server's dialect")
	case s.IsSet("dialect") && !slices.Contains(mock.Dialects(), o.dialect):
		return program.Usagef("-dialect is %q, but must be one of %s", o.dialect, strings.Join(mock.Dialects(), ", "))
	case s.IsSet("fallback") && strings.TrimSpace(o.fallback) == "":
		return program.Usagef("-fallback is empty; name a model, or leave the flag out")
	case s.IsSet("budget") && o.budget < 1, s.IsSet("max-tokens") && o.maxTokens < 1:
		return program.Usagef("-budget and -max-tokens must be at least 1; for no limit, leave them out")
	case o.timeout <= 0:
		return program.Usagef("-timeout is %s, but must be a time such as 30s or 5m", o.timeout)
	case o.naive && (s.IsSet("fallback") || s.IsSet("timeout")):
		return program.Usagef("-naive has no fallback and no timeout; leave out one flag or the other")
	}
	return nil
}

// model stacks the wrappers that the flags ask for.
func (o *settings) model(s *program.Session) llm.Model {
	config := models.Config(s.Endpoint.Config(), s.Stream)
	config.Timeout = o.timeout
	model := provider.New(config)
	switch {
	case o.naive && s.Stream:
		model = chunks.Model(untidied(s.Endpoint.Config()))
	case o.naive:
		model = untidied(s.Endpoint.Config()).Reply
	case o.fallback != "":
		config.Model = o.fallback
		model = provider.Fallback(model, provider.New(config))
	}
	if o.budget > 0 {
		model = provider.Budget(model, o.budget)
	}
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		request.MaxTokens = o.maxTokens
		return model(ctx, request)
	}
}
