// Lesson 05's program is the forecaster with a memory. It prints each checkpoint
// once it is saved.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/demo"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

type options struct {
	forget bool
	log    bool
	trip   bool
	crash  uint
}

func lesson() program.Program {
	var o options
	return program.Program{
		Name:  "05-checkpointing",
		About: "Talks to the forecaster on a thread, and prints each checkpoint once it is saved. With -db the thread outlives the process.",
		Demo:  []string{"what is the weather outside?", "Are you sure?"},
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&o.forget, "forget", false, "run each turn without a thread, as in lesson 04")
			flags.BoolVar(&o.log, "log", false, "at the end, print every record of the thread")
			flags.BoolVar(&o.trip, "trip", false, "in place of the forecaster, run a step in which one of two tasks fails")
			flags.UintVar(&o.crash, "crash", 0, "stop dead after saving `N` checkpoints")
		},
		Run: func(ctx context.Context, s *program.Session) error { return run(ctx, s, o) },
	}
}

func run(ctx context.Context, s *program.Session, o options) error {
	if o.forget && (s.DB != "" || s.IsSet("thread") || o.crash > 0) {
		return program.Usagef("-forget saves nothing, so it cannot go with -db, -thread or -crash")
	}
	if o.log && (o.forget || s.JSON) {
		return program.Usagef("-log prints a saved thread as text, so it cannot go with -forget or -json")
	}
	if o.trip {
		if !s.Demo || s.JSON || s.DB != "" || s.IsSet("thread") || o.forget || o.crash > 0 {
			return program.Usagef("-trip is a demonstration of its own, so give it alone")
		}
		return bookTrip(ctx, s)
	}
	if o.log && s.DB != "" {
		s.Demo = false // to look at a saved thread must not add turns to it
	}
	g, err := demo.Forecaster(session.Client(s).Ask)
	if err != nil {
		return err
	}
	if o.forget {
		return forget(ctx, s, g)
	}
	return session.WithStoreFor(ctx, s, func(threads store.Store) error {
		var saved uint
		err := session.Converse(ctx, s, conversation.In(g, threads, s.Thread), func(ctx context.Context, turn session.Turn) error {
			var state chat.State
			for step, err := range turn.Run(ctx) {
				if err != nil {
					return err
				}
				state = step.State
				if len(step.Writes) == 0 {
					continue // the checkpoint that a resumed run starts from
				}
				s.Println(describe(step))
				saved++
				if saved == o.crash {
					fmt.Fprintln(s.Err, "crashed, as -crash asked")
					os.Exit(1) // runs no deferred call, and closes nothing
				}
			}
			s.Emit(state)
			return nil
		})
		if err != nil || !o.log {
			return err
		}
		return printLog(ctx, s, threads, s.Thread)
	})
}

// describe shows a checkpoint: its id, who wrote, what runs next, and the writes.
func describe(step chat.Step) string {
	var added chat.Messages
	var from string
	for _, write := range step.Writes {
		added, from = append(added, write.Update.Messages...), write.Node
	}
	if from == graph.Start {
		from = "input"
	}
	next := "end"
	if len(step.Next) > 0 {
		next = step.Next[0].Node
	}
	return session.Hang(fmt.Sprintf("saved %-2d  %-5s -> %-5s  ", step.Checkpoint, from, next), message.Transcript(added), session.TypeWidth)
}

func forget(ctx context.Context, s *program.Session, g *chat.Graph) error {
	ctx = forecaster.WithUser(ctx, s.User)
	gap := ""
	for text := range s.Turns() {
		state, err := g.Start(chat.Add(message.Human(text))).Final(ctx)
		if err != nil {
			return err
		}
		s.Printf("%s%s\n", gap, session.Hang("", message.Transcript(state.Messages), session.TypeWidth))
		s.Emit(state)
		gap = "\n"
	}
	return nil
}
