package interrupt_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/errkind"
)

// failsOnce is n, but fails the first time that n succeeds.
func failsOnce(n node) node {
	failed := false
	return func(ctx context.Context, state log) (log, error) {
		update, err := n(ctx, state)
		if err == nil && !failed {
			failed = true
			return nil, errDiskFull
		}
		return update, err
	}
}

// answerInTurn expects exactly these questions, one at a time, and answers each with its id.
func answerInTurn(t *testing.T, saved thread, ids ...string) log {
	run := saved.Start(nil)
	for _, id := range ids {
		require.Equal(t, id, pauses(t, saved, run, 1)[0].ID)
		run = interrupt.Resume(saved, interrupt.Answers{id: text(id)})
	}
	got, err := run.Final(t.Context())
	require.NoError(t, err)
	return got
}

func TestATaskThatItsExecutorTriesAgainKeepsItsAnswers(t *testing.T) {
	b := newBuilder()
	b.AddNode("a", failsOnce(asking("k", "k")))
	b.AddEdge(graph.Start, "a")
	once := parallel.Execute[log, log](1)
	b.Execute = func(ctx context.Context, g *graph.Graph[log, log], state log, tasks []graph.Task) ([]graph.Write[log], error) {
		writes, err := once(ctx, g, state, tasks)
		if errors.Is(err, errDiskFull) {
			return once(ctx, g, state, tasks)
		}
		return writes, err
	}
	assert.Equal(t, log{"k: 1.0/k", "k: 1.0/k#2"}, answerInTurn(t, threadOf(t, b), "1.0/k", "1.0/k#2"))
}

func TestARetryInsideATaskKeepsItsAnswersAndTakesNoEarlierOne(t *testing.T) {
	flaky := failsOnce(asking("k"))
	saved := siblings(t, func(ctx context.Context, state log) (log, error) {
		if _, err := asking("k")(ctx, state); err != nil {
			return nil, err
		}
		place, _ := checkpoint.Here(ctx)
		rewind := place.Mark()
		for {
			update, err := flaky(ctx, state)
			if !errors.Is(err, errDiskFull) {
				return update, err
			}
			rewind()
		}
	})
	assert.Equal(t, log{"k: 1.0/k#2"}, answerInTurn(t, saved, "1.0/k", "1.0/k#2"))
}

func TestTheKindOfAPauseHidesNoFailure(t *testing.T) {
	pause := &graph.NodeError{Node: "a", Err: graph.Halt(interrupt.ErrPaused)}
	for want, err := range map[string]error{
		"paused":     fmt.Errorf("child: %w", parallel.Combine(pause, pause)),
		"error":      errors.Join(pause, errDiskFull),
		"cancelled":  parallel.Combine(pause, errDiskFull, context.Canceled),
		"bad_answer": parallel.Combine(pause, fmt.Errorf("b: %w", errors.Join(pause, interrupt.ErrBadAnswer))),
	} {
		assert.Equal(t, want, errkind.Of(err))
	}
}
