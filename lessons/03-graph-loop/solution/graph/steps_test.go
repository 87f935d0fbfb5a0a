package graph_test

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercisetest"
)

// fuse is more steps than any test needs. It turns an endless run into a failure.
const fuse = 100

// A trial is a graph that counts how often its nodes have run.
type trial struct {
	*graph.Graph[string, string]
	x   *exercisetest.T
	ran int
}

func try(x *exercisetest.T, b *builder) *trial {
	tr := &trial{x: x}
	for name, node := range b.Nodes {
		b.Nodes[name] = func(ctx context.Context, state string) (string, error) {
			if tr.ran++; tr.ran > fuse {
				x.Fatalf("Nodes have run %d times, and the run shows no sign of stopping.", fuse)
			}
			return node(ctx, state)
		}
	}
	tr.Graph = compile(x, b)
	x.Given("%s(a node adds its name to the state)", draw.Graph(tr.Links()))
	return tr
}

// atA is where most tests begin: the input is in, and the node a is next.
func atA() step {
	return step{Writes: []write{{Node: graph.Start, Update: "in"}}, State: "in", Next: tasks("a")}
}

const (
	wroteIn = `Writes [Start]  State "in"  Next [a]`
	wroteA  = `Writes [a]  State "in a"  Next [b]`
)

// An outcome is all that a run yielded.
type outcome struct {
	steps []step
	lines []string
	err   error
}

// read takes steps for as long as more, if there is one, says so. It calls the
// iterator by hand, because a range statement would panic at one yield too many.
func (tr *trial) read(steps iter.Seq2[step, error], more func(held int) bool) (o outcome) {
	stopped := false
	steps(func(s step, err error) bool {
		tr.x.Solved(err)
		require.False(tr.x, stopped, "Steps called yield again after it had returned false. In a range loop, that panics.")
		require.True(tr.x, o.err == nil, "Steps yielded again after it had yielded the error: %v", o.err)
		require.True(tr.x, len(o.steps) < fuse, "Steps has yielded %d steps, and shows no sign of stopping.", fuse)
		line := fmt.Sprintf("Writes %s  State %q  Next %s", writers(s.Writes), s.State, names(s.Next))
		if err != nil {
			line += "  and an error"
		}
		o.steps, o.lines, o.err = append(o.steps, s), append(o.lines, line), err
		stopped = more != nil && !more(len(o.steps))
		return !stopped
	})
	require.NotEmpty(tr.x, o.steps, "Steps yielded nothing. It always yields the step that it was given.")
	return o
}

func (tr *trial) from(at step) outcome { return tr.read(tr.Steps(tr.x.Context(), at), nil) }

func (o outcome) require(x *exercisetest.T, sentence string, want ...string) {
	require.Equal(x, strings.Join(want, "\n"), strings.Join(o.lines, "\n"), sentence)
}

func TestExercise3_YieldsEachStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Whatever saves or shows a run sees only these steps, so each must be there, the first and the last too.")
	w := x.Word()
	try(x, drawn("a b "+w, "Start>a a>b b>"+w)).from(atA()).require(x, "These are not the run's steps.",
		wroteIn, wroteA,
		fmt.Sprintf(`Writes [b]  State "in a b"  Next [%s]`, w),
		fmt.Sprintf(`Writes [%s]  State "in a b %[1]s"  Next []`, w))
}

func TestExercise3_ARouterSeesTheNewState(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The order is run, apply, plan. A router that read the old state would go round once too often.")
	b := drawn("a", "Start>a")
	b.AddRouter("a", func(state string) string {
		if state == "in a a" {
			return graph.End
		}
		return "a"
	}, "a", graph.End)
	try(x, b).from(atA()).require(x, `The router should end the run when the state is "in a a".`,
		wroteIn, `Writes [a]  State "in a"  Next [a]`, `Writes [a]  State "in a a"  Next []`)
}

// saved is a step as lesson 05 loads it: of its two tasks, a is done already.
func saved() step {
	return step{
		Writes: []write{{Node: graph.Start, Update: "in"}}, State: "in", Next: []graph.Task{{Node: "a"}, {ID: 1, Node: "b"}},
		Checkpoint: 7, Done: []write{{Node: "a", Update: "saved", Restored: true}}, Memo: json.RawMessage(`"memo"`),
	}
}

func TestExercise3_CarriesOnFromAnyStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Later lessons keep things in a step's other fields. Hand whole steps to yield and to the phases, and those things are kept.")
	tr := try(x, drawn("a b", "Start>a,b"))
	o := tr.from(saved())
	require.Equal(x, saved(), o.steps[0], "The first step is not the one that Steps was given, field for field.")
	o.require(x, `The step's Done says that a has already written "saved", so only b should run.`,
		`Writes [Start]  State "in"  Next [a b]`, `Writes [a b]  State "in saved b"  Next []`)
	last := o.steps[1]
	require.Equal(x, step{Writes: last.Writes, State: last.State, Next: last.Next, Memo: saved().Memo}, last, "The new step is not the one that Plan makes.")

	tr.from(step{State: "over"}).require(x, "A step with no Next should be yielded, and nothing more.", `Writes []  State "over"  Next []`)
}

func TestExercise3_RunsNothingAhead(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Lesson 05 saves a step before the next may start, and lesson 12 pauses between two. Both need the run to wait.")
	tr := try(x, drawn("a b c", "Start>a a>b b>c"))
	steps := tr.Steps(x.Context(), atA())
	require.Zero(x, tr.ran, "Nodes ran before anyone ranged over the steps.")
	tr.read(steps, func(held int) bool {
		require.Equal(x, held-1, tr.ran, "While the caller held step %d, the wrong number of nodes had run.", held-1)
		return true
	})
}

func TestExercise3_StopsWhenTheCallerDoes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A break in the caller's loop makes yield return false. A node that ran after that would spend money for nobody.")
	for wanted := 1; wanted <= 4; wanted++ {
		tr := try(x, drawn("a b c", "Start>a a>b b>c"))
		tr.read(tr.Steps(x.Context(), atA()), func(held int) bool { return held < wanted })
		require.Equal(x, wanted-1, tr.ran, "The caller stopped at step %d, and the wrong number of nodes ran.", wanted-1)
	}
}

func TestExercise3_AFailureComesWithTheLastGoodStep(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The last good step is where a later run can try again, and its Writes are the finished work that need not be done twice.")
	for _, c := range []struct {
		what, writes string
		spoil        func(*builder)
	}{
		{"The node b fails", "[]", func(b *builder) { b.Nodes["b"] = fails }},
		{"The reducer refuses the update from b", "[b]", func(b *builder) { b.Nodes["b"] = says("poison") }},
		{"An edge after b fails", "[b]", func(b *builder) {
			b.Connect("b", edge{Pick: func(string, string) ([]graph.Task, error) { return nil, errBroken }})
		}},
	} {
		b := drawn("a b c", "Start>a a>b b>c")
		c.spoil(b)
		o := try(x, b).from(atA())
		o.require(x, c.what+". The last good step should come again, with the error and only the writes made since.",
			wroteIn, wroteA, "Writes "+c.writes+`  State "in a"  Next [b]  and an error`)
		require.ErrorIs(x, o.err, errBroken, "%s, but Steps yielded another error.", c.what)
	}

	b := drawn("a b c", "Start>a a>b,c")
	b.Nodes["c"] = fails
	try(x, b).from(atA()).require(x, "The node b finishes and then c fails. The write from b should be reported, and not applied.",
		wroteIn, `Writes [a]  State "in a"  Next [b c]`, `Writes [b]  State "in a"  Next [b c]  and an error`)
}

func TestExercise3_AFailedStepKeepsItsOtherFields(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Only Writes changes in a failed step. The rest is what a later run needs to try again.")
	b := drawn("a b", "Start>a,b")
	b.Nodes["b"] = fails
	o, want := try(x, b).from(saved()), saved()
	want.Writes = want.Done
	require.Equal(x, want, o.steps[len(o.steps)-1], "The node b fails, and the step that came with the error is not the last good one.")
}

func TestExercise3_AllowsExactlyTheLimit(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The limit counts the steps that Steps takes. The one that it was given is not among them.")
	b := drawn("a b", "Start>a a>b")
	b.Limit = 2
	try(x, b).from(atA()).require(x, "The limit is 2 and the run takes 2 steps, so it should succeed.", wroteIn, wroteA, `Writes [b]  State "in a b"  Next []`)
	b.Limit = 1
	try(x, b).from(atA()).require(x, "The limit is 1. No task ran after step 1, so the error should come with no Writes.",
		wroteIn, wroteA, `Writes []  State "in a"  Next [b]  and an error`)
}

func TestExercise3_StopsAnEndlessCycle(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("In an agent the model decides when to stop. The limit is what ends the bill if it never does.")
	for _, limit := range []int{3 + x.IntN(9), graph.DefaultLimit + 5} {
		b := drawn("a", "Start>a a>a")
		b.Limit = limit
		tr := try(x, b)
		require.ErrorIs(x, tr.from(atA()).err, graph.ErrStepLimit, "The run did not end at its limit of %d.", limit)
		require.Equal(x, limit, tr.ran, "The limit is %d, and the node ran another number of times.", limit)
	}
}

func TestExercise3_StopsWhenTheContextEnds(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A cancelled run starts nothing new. A step that did finish is still yielded, so that it can be saved.")
	ctx, cancel := context.WithCancel(x.Context())
	defer cancel()
	b := drawn("a b", "Start>a a>b")
	b.Nodes["a"] = func(ctx context.Context, _ string) (string, error) {
		cancel()
		require.Error(x, ctx.Err(), "The run's context was cancelled, but the node's was not. Pass ctx on.")
		return "a", nil
	}
	tr := try(x, b)
	o := tr.read(tr.Steps(ctx, atA()), nil)
	o.require(x, "The run is cancelled while a runs, and a still finishes.", wroteIn, wroteA, `Writes []  State "in a"  Next [b]  and an error`)
	require.ErrorIs(x, o.err, context.Canceled, "The error is not the context's.")
	tr.read(tr.Steps(ctx, step{State: "over"}), nil).require(x, "This run has nothing left to do, so a cancelled context should not fail it.", `Writes []  State "over"  Next []`)

	// With every task done, RunTasks has no reason to look at the context.
	at := atA()
	at.Done = []write{{Node: "a", Update: "a"}}
	tr.read(tr.Steps(ctx, at), nil).require(x, "The context had ended already. Steps itself must check it before each step.",
		wroteIn, `Writes []  State "in"  Next [a]  and an error`)
}

func TestExercise3_RangingAgainStartsAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The current step and the count belong to one range. Declare them inside the function that you return, and leave at unchanged.")
	b := drawn("a b", "Start>a a>b")
	b.Limit = 2
	tr := try(x, b)
	steps := tr.Steps(x.Context(), atA())
	first := tr.read(steps, nil)
	tr.read(steps, nil).require(x, "A second range over the same iterator gave other steps than the first.", first.lines...)
}
