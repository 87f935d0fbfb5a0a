// Lesson 15's program is the finished service.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"example.com/agent-workbook/internal/models"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/userid"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/sqlite"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/08-chat-service/solution/serving"
	"example.com/agent-workbook/lessons/08-chat-service/solution/sqlitethreads"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/lessons/15-postgres/solution/app"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/lessons/15-postgres/solution/postgres"
	"example.com/agent-workbook/lessons/15-postgres/solution/sqliteoutbox"
	"example.com/agent-workbook/shared/program"
)

func main() { lesson().Main() }

type options struct {
	serving.Options
	term, grace time.Duration
	budget      int
	demo, naive bool
}

func lesson() program.Program {
	var o options
	return program.Program{
		Name: "15-postgres",
		About: "Serves the finished forecaster, with approval and forking. Open the address that it prints. " +
			"Start several with the same -db postgres://… and they are one service.",
		Takes:   program.NoArguments,
		Without: []string{"thread", "show", "resume", "mode"},
		Flags: func(flags *flag.FlagSet) {
			o.AddFlags(flags)
			flags.DurationVar(&o.term, "lease", postgres.DefaultTerm, "on Postgres, the `TIME` after which a silent replica loses its threads")
			flags.DurationVar(&o.grace, "grace", 30*time.Second, "the `TIME` that a shutdown gives runs to finish")
			flags.IntVar(&o.budget, "budget", 16000, "the most `TOKENS` in one request to the model")
			flags.BoolVar(&o.demo, "demo", false, "show a replica that dies just after it sent an alert, and exit")
			flags.BoolVar(&o.naive, "naive", false, "like -demo, but with no key, so the alert goes out twice")
		},
		Run: func(ctx context.Context, s *program.Session) error {
			return run(userid.With(ctx, s.User), s, o)
		},
	}
}

func run(ctx context.Context, s *program.Session, o options) error {
	switch {
	case o.term < 100*time.Millisecond:
		return program.Usagef("-lease must be at least 100ms, or no run could renew it in time")
	case o.grace < 0:
		return program.Usagef("-grace cannot be negative: use 0s to cancel runs at once")
	case (o.demo || o.naive) && (s.IsSet("db") || s.IsSet("addr") || o.demo && o.naive):
		return program.Usagef("-demo and -naive each run alone, in memory: leave out -db, -addr and the other one")
	case o.demo || o.naive:
		o.Pace = 0
		return demo(ctx, s, o)
	}
	return withBackend(ctx, s.DB, o.term, func(backend app.Backend) error {
		g, err := app.Agent(newModel(s, o), outbox.Sender(backend.Outbox), o.budget)
		if err != nil {
			return err
		}
		return serving.Serve(ctx, s, app.New(o.Routes(s, backend.Service(g)), backend), o.grace)
	})
}

func newModel(s *program.Session, o options) llm.Model {
	return provider.New(models.Config(o.Model(s), s.Stream))
}

// withBackend opens what -db names, calls use, and closes it.
func withBackend(ctx context.Context, name string, term time.Duration, use func(app.Backend) error) error {
	if name == "" {
		return use(app.InMemory())
	}
	if postgres.IsURL(name) {
		db, err := postgres.Open(ctx, name)
		if err != nil {
			return err
		}
		defer db.Close()
		return use(app.Backend{Store: db, Leases: postgres.NewLeaser(db, term), Lister: db, Outbox: postgres.Outbox{DB: db}, Ping: db.Ping})
	}
	err := session.WithStore(ctx, name, func(st store.Store) error {
		file := st.(*sqlite.Store) // as for any name but ""
		box, err := sqliteoutbox.Open(ctx, file)
		if err != nil {
			return err
		}
		return use(app.Backend{Store: file, Leases: &lease.Local{Store: file}, Lister: sqlitethreads.Lister{Store: file}, Outbox: box, Ping: file.DB.PingContext})
	})
	if errors.Is(err, session.ErrNotAFile) {
		return fmt.Errorf("%w: -db takes a SQLite file, or postgres://USER:PASSWORD@HOST:PORT/DATABASE", postgres.ErrBadURL)
	}
	return err
}
