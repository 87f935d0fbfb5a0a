// Lesson 12's program runs a forecaster that can send storm alerts, each once a
// person has approved it: at the terminal, or later from another process.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

func main() { lesson().Main() }

type options struct {
	answers          interrupt.Answers
	later, unguarded bool
}

func lesson() program.Program {
	o := options{answers: interrupt.Answers{}}
	return program.Program{
		Name: "12-interrupts",
		About: "Runs a forecaster whose storm alerts need your approval. No alert really goes anywhere.\n\n" +
			"At a terminal, or with -i, it asks you. Otherwise it prints its questions and exits, and you answer in a later call with the same -db and -thread.",
		Demo: []string{"Send a storm alert for Oslo, Bergen and Lima"},
		Flags: func(flags *flag.FlagSet) {
			flags.Func("approve", "approve the call that question `ID` is about", func(id string) error { return o.answer(id, `{"approve":true}`) })
			flags.Func("reject", "reject the call that question `ID` is about", func(id string) error { return o.answer(id, `{"approve":false}`) })
			flags.Func("answer", "answer in full, as `ID=JSON`, with the keys approve, args and reason; like -approve and -reject, it can be repeated", func(pair string) error {
				id, answer, ok := strings.Cut(pair, "=")
				if !ok {
					return errors.New(`write it as ID=JSON, such as '2.0/approve={"approve":true}'`)
				}
				return o.answer(id, answer)
			})
			flags.BoolVar(&o.later, "later", false, "never ask at the terminal: print the questions, and leave them waiting")
			flags.BoolVar(&o.unguarded, "unguarded", false, "send alerts without asking, as lesson 11's agent would")
		},
		Run: func(ctx context.Context, s *program.Session) error { return run(ctx, s, o) },
	}
}

func (o options) answer(id, answer string) error {
	if _, twice := o.answers[id]; twice {
		return fmt.Errorf("question %q has two answers: give one", id)
	}
	o.answers[id] = json.RawMessage(answer)
	return nil
}

func run(ctx context.Context, s *program.Session, o options) error {
	switch {
	case len(o.answers) > 0 && s.DB == "":
		return program.Usagef("an answer needs the -db FILE and the -thread of the run that asked")
	case o.unguarded && s.DB != "":
		return program.Usagef("-unguarded cannot go with -db: it could send an alert that is still waiting for approval")
	}
	s.Demo = s.Demo && len(o.answers) == 0
	d := &desk{session: s}
	switch stdin, isFile := s.Stdin().(*os.File); {
	case o.later:
	case s.Demo:
		d.decide = scripted(s)
	case s.Interactive || isFile && term.IsTerminal(stdin) && !s.JSON:
		d.decide = typed(s)
	}
	g, err := forecasterFor(s, d.send, o.unguarded)
	if err != nil {
		return err
	}
	return session.WithStore(ctx, s.DB, func(threads store.Store) error {
		d.thread = conversation.In(g, threads, s.Thread)
		if len(o.answers) > 0 {
			if err := d.play(forecaster.WithUser(ctx, s.User), session.Turn{Run: interrupt.Resume(d.thread, o.answers)}); err != nil {
				return err
			}
		}
		if err := session.Converse(ctx, s, d.thread, d.play); err != nil {
			return err
		}
		return d.close(ctx)
	})
}

func forecasterFor(s *program.Session, send alert.Sender, unguarded bool) (*chat.Graph, error) {
	e := s.Endpoint
	model := provider.New(provider.Config{BaseURL: e.BaseURL, APIKey: e.APIKey, Model: e.Model, HTTP: e.HTTPClient, NoStream: !s.Stream})
	if unguarded {
		config, err := forecaster.Config(model)
		if err != nil {
			return nil, err
		}
		config.Tools = append(config.Tools, alert.Tool(send))
		return agent.Compile(config)
	}
	b, err := alert.Forecaster(model, send)
	if err != nil {
		return nil, err
	}
	return b.Compile()
}
