package subgraph_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
	"example.com/agent-workbook/shared/exercisetest"
)

// calls returns a node that calls g on input, and adds the child's whole state.
func calls(name string, g *words, input string) node {
	return func(ctx context.Context, _ string) (string, error) {
		r, err := subgraph.Call(ctx, name, g, input)
		return r.State, err
	}
}

func asks(ctx context.Context, _ string) (string, error) {
	return interrupt.Ask[string](ctx, "word", "Which word?")
}

func TestExercise2_RunsAChildWithNoThread(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A graph must work the same whether or not its run is saved.")
	w := x.Words(2)
	got, err := chain(x, calls("child", chain(x, says(w[1])), w[0])).Start("").Final(x.Context())
	require.NoError(x, err, "The run failed.")
	require.Equal(x, join(w[0], w[1]), got, "The child did not run on its input.")
}

func TestExercise2_GoesOnWhereItStopped(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The parent's task runs again from its first line. If the child does too, every model call and tool in it happens twice.")
	w := x.Words(4)
	x.Given("the child starts on %q, and runs a, b and c\nc fails the first time, and the parent's thread is resumed", w[0])
	runs, broken := 0, true
	g := chain(x,
		func(context.Context, string) (string, error) { runs++; return w[1], nil },
		says(w[2]),
		func(context.Context, string) (string, error) {
			if broken {
				return "", errOffline
			}
			return w[3], nil
		})
	var got result
	parent := saved(chain(x, func(ctx context.Context, _ string) (_ string, err error) {
		got, err = subgraph.Call(ctx, "child", g, w[0])
		return "", err
	}))
	_, err := parent.Start("").Final(x.Context())
	x.Solved(err)
	handedUp(x, err, "The first run should fail in the child's node c.")
	broken = false
	_, err = parent.Resume().Final(x.Context())
	require.NoError(x, err, "The resumed run failed.")
	require.Equal(x, 1, runs, "The child's node a had finished, and ran again.")
	require.Equal(x, join(join(w[0], w[1]), join(w[2], w[3])), got.State, "The child ended with the wrong state.")
	require.Equal(x, w[1:], got.Updates, "The result lacks updates from before the failure, or has them out of order. They come from Earlier.")
}

func TestExercise2_AQuestionReachesTheOutermostThread(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The user knows only the outermost thread. Within is what leads a question there.")
	w := x.Words(2)
	x.Given("a thread calls the child \"middle\", which calls \"inner\" on %q, whose first node asks", w[0])
	parent := saved(chain(x, calls("middle", chain(x, calls("inner", chain(x, asks), w[0])), "")))
	_, err := parent.Start("").Final(x.Context())
	x.Solved(err)
	require.True(x, interrupt.Paused(err), "The run did not pause. Its error: %v", err)
	waiting, err := interrupt.Pending(x.Context(), parent)
	require.NoError(x, err, "Pending failed.")
	require.Len(x, waiting, 1, "The run paused, but the outermost thread has no question.")
	require.Equal(x, "1.0/middle/1.0/inner/1.0/word", waiting[0].ID, "The question's id does not hold each child's name.")

	got, err := interrupt.Resume(parent, interrupt.Answers{waiting[0].ID: json.RawMessage(`"` + w[1] + `"`)}).Final(x.Context())
	require.NoError(x, err, "The run did not finish after its answer.")
	require.Equal(x, join(w[0], w[1]), got, "The child should hold its input once, and then the answer.")
}

func TestExercise2_ChildrenOfOneTaskStayApart(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A child that finds another's checkpoints takes that one's result for its own.")
	w := x.Words(2)
	x.Given("one task calls the child \"first\" on %q, and then \"second\" on %q", w[0], w[1])
	g := chain(x, says("done"))
	got, err := saved(chain(x, func(ctx context.Context, state string) (string, error) {
		if _, err := calls("first", g, w[0])(ctx, state); err != nil {
			return "", err
		}
		return calls("second", g, w[1])(ctx, state)
	})).Start("").Final(x.Context())
	require.NoError(x, err, "The run failed.")
	require.Equal(x, w[1]+" done", got, "The second child did not run on its own input.")
}

func TestExercise2_ReportsADamagedChild(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Starting afresh in silence would repeat all that the child has done.")
	for _, c := range []struct {
		what   string
		damage func(context.Context, checkpoint.Place) error
	}{
		{"the child's store cannot be read", func(ctx context.Context, place checkpoint.Place) error {
			return checkpoint.Note(ctx, place, "child child", "not a record")
		}},
		{"the child's checkpoint cannot be read", func(ctx context.Context, place checkpoint.Place) error {
			notes, err := subgraph.StoreAt(ctx, place, "child")
			require.NoError(x, err, "StoreAt failed.")
			return notes.Append(ctx, "child", store.Record{Seq: 1, Kind: "step", Data: []byte(`"not a step"`)})
		}},
	} {
		x.Given("%s", c.what)
		var refusal error
		_, err := saved(chain(x, func(ctx context.Context, _ string) (string, error) {
			place, _ := checkpoint.Here(ctx)
			err := c.damage(ctx, place)
			_, refusal = subgraph.Prepare(ctx, "child", chain(x, says("hello")), "")
			return "", err
		})).Start("").Final(x.Context())
		require.NoError(x, err, "The test could not damage the child.")
		x.Solved(refusal)
		require.Error(x, refusal, "Prepare did not fail.")
	}
}
