package checkpoint

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Log is a thread that is loaded, and that one run writes to.
type Log[S, U any] struct {
	graph     *graph.Graph[S, U]
	journal   *journal
	head      graph.Step[S, U]
	loadBytes int // what loading the head would decode
}

// Graph returns the thread's graph.
func (l *Log[S, U]) Graph() *graph.Graph[S, U] { return l.graph }

// Head returns the newest step, ready to carry on from. It has no Writes:
// an earlier run reported them. In a new thread it is the zero Step.
func (l *Log[S, U]) Head() graph.Step[S, U] { return l.head }

// Attach returns a context through which running tasks can reach this log.
func (l *Log[S, U]) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, journalKey{}, attachment{journal: l.journal, depth: len(graph.Running(ctx))})
}

// Branch makes at, an older step of this thread, the head. The next step to be
// saved becomes its child, and so starts a new branch: lesson 13.
func (l *Log[S, U]) Branch(at graph.Step[S, U]) {
	l.head, l.loadBytes = at, 0
	l.journal.moveTo(at.Checkpoint)
}

// Place returns the place of one of the head's tasks, for reading and adding
// to its notes from outside a run: lesson 12.
func (l *Log[S, U]) Place(task graph.Task) Place { return l.journal.place(task) }
