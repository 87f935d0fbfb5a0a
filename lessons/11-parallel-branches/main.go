// Lesson 11's program draws when each task of a graph ran, in order and at once,
// and runs the forecaster with a task for each tool call.
package main

import (
	"context"
	"flag"

	"example.com/agent-workbook/internal/models"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

type options struct {
	limit  int
	noJoin bool
}

func lesson() program.Program {
	var o options
	return program.Program{
		Name:  "11-parallel-branches",
		About: "Runs the forecaster with a task for each tool call. The demonstration first draws the timeline of a graph's branches, in order and at once.",
		Demo:  []string{"Weather in Oslo, Lima and Perth?"},
		Flags: func(flags *flag.FlagSet) {
			flags.IntVar(&o.limit, "limit", percall.DefaultLimit, "run up to `N` tasks at a time")
			flags.BoolVar(&o.noJoin, "no-join", false, "draw only the timeline, with plain edges in place of the join")
		},
		Run: func(ctx context.Context, s *program.Session) error { return run(ctx, s, o) },
	}
}

func run(ctx context.Context, s *program.Session, o options) error {
	switch {
	case o.limit < 1:
		return program.Usagef("-limit is %d, but must be 1 or more", o.limit)
	case o.noJoin && !s.Demo:
		return program.Usagef("-no-join changes the demonstration, so it cannot go with turns, -i, -show or -resume")
	case o.noJoin:
		return showTimeline(ctx, s, o)
	case s.Demo:
		for _, limit := range []int{inOrder, o.limit} {
			if err := showTimeline(ctx, s, options{limit: limit}); err != nil {
				return err
			}
			s.Println()
		}
		s.Println("The forecaster, with a task for each call:")
	}
	config, err := forecaster.Config(models.New(s))
	if err != nil {
		return err
	}
	b, err := agent.New(config)
	if err != nil {
		return err
	}
	percall.Split(b, o.limit)
	g, err := b.Compile()
	if err != nil {
		return err
	}
	return console.Chat{Graph: g}.Run(ctx, s)
}
