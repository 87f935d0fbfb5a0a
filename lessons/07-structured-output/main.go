// Lesson 07's program runs the forecaster with a structured answer, and shows
// each diff beside the state that it makes.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

type options struct {
	prose, native bool
	fumble        int
}

func lesson() program.Program {
	var o options
	return program.Program{
		Name:  "07-structured-output",
		About: "Runs the forecaster with a structured answer, and shows each step's diff beside the state that it makes.",
		Demo:  []string{"what is the weather outside?", "Are you sure?"},
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&o.native, "native", false, "use the provider's JSON-schema mode, and not a tool")
			flags.IntVar(&o.fumble, "fumble", 0, "spoil the model's first `N` answers, to see them sent back")
			flags.BoolVar(&o.prose, "prose", false, "run lesson 06's agent, and only ask it for JSON")
		},
		Run: func(ctx context.Context, s *program.Session) error { return run(ctx, s, o) },
	}
}

func run(ctx context.Context, s *program.Session, o options) error {
	switch {
	case o.fumble < 0:
		return program.Usagef("-fumble is %d, but must be 0 or more", o.fumble)
	case o.prose && (o.native || o.fumble > 0):
		return program.Usagef("-prose has no structured answer, so it cannot go with -native or -fumble")
	}
	v := &view{session: s}
	config, err := forecaster.Config(v.watch(fumbling(chunks.Model(session.Client(s)), o.fumble)))
	if err != nil {
		return err
	}
	build, show := structured.New[forecast.Answer], console.Chat{AfterTurn: v.answer}
	switch {
	case o.prose:
		config.System += " Reply in JSON, with the keys punny_response and weather_conditions."
		build, show.AfterTurn = agent.New, decodeProse
	case o.native:
		build = structured.NewNative[forecast.Answer]
	}
	if s.Mode == "updates" && !o.prose {
		show.Also, show.Print = stream.Values, v.print
	}
	b, err := build(config)
	if err != nil {
		return err
	}
	if show.Graph, err = b.Compile(); err != nil {
		return err
	}
	return show.Run(ctx, s)
}

// decodeProse does what a caller must do without this lesson: hope.
func decodeProse(ctx context.Context, thread conversation.Thread) error {
	status, err := thread.Status(ctx)
	if err != nil {
		return err
	}
	messages := status.State.Messages
	if err := json.Unmarshal([]byte(messages[len(messages)-1].Text()), new(forecast.Answer)); err != nil {
		return fmt.Errorf("the reply is not a forecast.Answer: %w", err)
	}
	return nil
}

// fumbling returns model with its first n answers replaced by one that lacks
// its pun. The mock never slips by itself.
func fumbling(model llm.Model, n int) llm.Model {
	const spoilt = `{"weather_conditions":"sunny"}`
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		reply, err := model(ctx, request)
		if err != nil || n == 0 {
			return reply, err
		}
		if i := slices.IndexFunc(reply.ToolCalls, structured.IsResponse); i >= 0 {
			reply.ToolCalls[i].Args = []byte(spoilt)
			n--
		} else if len(reply.ToolCalls) == 0 {
			reply.Content = message.Text(spoilt)
			n--
		}
		return reply, nil
	}
}
