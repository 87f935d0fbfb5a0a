// Lesson 13's program draws the tree of a thread's checkpoints, and goes back to
// any of them: to look, to replay, to fork or to edit.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/agent-workbook/internal/models"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/desk"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

type options struct {
	answering    desk.Options
	at           int64
	edit         string
	replay, tree bool
}

func lesson() program.Program {
	var o options
	return program.Program{
		Name: "13-time-travel",
		About: "Runs lesson 12's forecaster, and draws the tree of the thread's checkpoints.\n\n" +
			"With -db, -at goes back to one of them. Alone, it prints the state there. " +
			"With a turn, it forks the thread there. It also goes with -replay or -edit.",
		Demo: []string{"what is the weather outside?"},
		Flags: func(flags *flag.FlagSet) {
			o.answering.AddFlags(flags)
			flags.Int64Var(&o.at, "at", 0, "the `ID` of a checkpoint to go back to")
			flags.BoolVar(&o.replay, "replay", false, "run everything after -at again, as a new branch")
			flags.StringVar(&o.edit, "edit", "", "put `TEXT` in place of the last message at -at; add -resume to carry on from there")
			flags.BoolVar(&o.tree, "tree", false, "draw the tree; with -json, list the checkpoints")
		},
		Run: func(ctx context.Context, s *program.Session) error { return run(ctx, s, o) },
	}
}

func (o options) check(s *program.Session) error {
	at, edit := s.IsSet("at"), s.IsSet("edit")
	switch {
	case (o.replay || edit) && !at:
		return program.Usagef("-replay and -edit need -at ID: take an id from -tree")
	case o.replay && edit:
		return program.Usagef("give -replay or -edit, not both; to run on from an edit, add -resume")
	case edit && (strings.TrimSpace(o.edit) == "" || !utf8.ValidString(o.edit)):
		return program.Usagef("-edit needs some text, in UTF-8")
	case at && s.Resume && !edit:
		return program.Usagef("-resume carries on from the head; to carry on from -at, use -replay")
	case at && s.Show && !o.replay && !edit && len(s.Args) == 0 && !s.Interactive:
		return program.Usagef("-show prints the head, and -at alone prints an older state: give one of them")
	case at && (s.IsSet("approve") || s.IsSet("reject") || s.IsSet("answer")):
		return program.Usagef("an answer cannot go with -at: going back asks each question anew")
	case at && s.DB == "", o.tree && s.Demo && s.DB == "":
		return program.Usagef("-at and -tree need -db FILE: a thread in memory ends with its process")
	}
	return nil
}

func run(ctx context.Context, s *program.Session, o options) error {
	if err := o.check(s); err != nil {
		return err
	}
	s.Demo = s.Demo && !s.IsSet("at") && !o.tree
	d, err := desk.New(s, o.answering)
	if err != nil {
		return err
	}
	b, err := alert.Forecaster(models.New(s), d.Send)
	if err != nil {
		return err
	}
	g, err := b.Compile()
	if err != nil {
		return err
	}
	return session.WithStoreFor(ctx, s, func(threads store.Store) error {
		d.Thread = conversation.In(g, threads, s.Thread)
		err := traveller{options: o, session: s, desk: d}.travel(forecaster.WithUser(ctx, s.User))
		if s.IsSet("at") && errors.Is(err, checkpoint.ErrNoCheckpoint) {
			return fmt.Errorf("%w, which -tree draws", err)
		}
		return err
	})
}
