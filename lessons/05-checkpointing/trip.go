package main

import (
	"context"
	"errors"
	"slices"

	"example.com/agent-workbook/internal/logview"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/shared/program"
)

var errHotelDown = errors.New("the hotel's server is down")

// bookTrip shows a task note: it runs a step in which one of two tasks fails,
// and then resumes it. It prints the log after each run.
func bookTrip(ctx context.Context, s *program.Session) error {
	g, err := newTrip(s)
	if err != nil {
		return err
	}
	thread := checkpoint.Thread[[]string, string]{Graph: g, Store: new(store.Memory), ID: "trip"}

	s.Println("Start")
	if _, err := thread.Start("a trip to Oslo").Final(ctx); err != nil && !errors.Is(err, errHotelDown) {
		return err
	}
	if err := printLog(ctx, s, thread.Store, thread.ID); err != nil {
		return err
	}
	s.Println("\nResume")
	if _, err := thread.Resume().Final(ctx); err != nil {
		return err
	}
	return printLog(ctx, s, thread.Store, thread.ID)
}

// newTrip returns a graph whose state is a list of what has happened. Its hotel
// node fails the first time.
func newTrip(s *program.Session) (*graph.Graph[[]string, string], error) {
	b := graph.New(func(done []string, update string) ([]string, error) {
		return slices.Concat(done, []string{update}), nil
	})
	b.AddNode("flight", func(context.Context, []string) (string, error) {
		s.Println("  flight runs")
		return "flight booked", nil
	})
	serverIsDown := true
	b.AddNode("hotel", func(context.Context, []string) (string, error) {
		if serverIsDown {
			serverIsDown = false
			s.Println("  hotel runs, and fails")
			return "", errHotelDown
		}
		s.Println("  hotel runs")
		return "hotel booked", nil
	})
	b.AddEdge(graph.Start, "flight", "hotel")
	return b.Compile()
}

func printLog(ctx context.Context, s *program.Session, threads store.Store, id string) error {
	text, err := logview.Text(ctx, threads, id)
	if err != nil {
		return err
	}
	s.Printf("\nThe log of thread %q:\n%s", id, text)
	return nil
}
