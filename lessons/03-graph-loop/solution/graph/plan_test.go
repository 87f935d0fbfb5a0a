package graph_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercisetest"
)

// planAfter plans the step in which these nodes added their names to "in".
func planAfter(x *exercisetest.T, b *builder, nodes ...string) (step, error) {
	g, state := compile(x, b), "in"
	for _, node := range nodes {
		state += " " + node
	}
	x.Given("%sthe state was \"in\"; %v wrote, which made it %q", draw.Graph(g.Links()), nodes, state)
	var next step
	var err error
	x.NoError(caught(func() { next, err = g.Plan(step{State: "in"}, wrote(nodes...), state) }), "A panic got out of Plan.")
	x.Solved(err)
	return next, err
}

func requireNext(x *exercisetest.T, want string, got step, err error) {
	x.NoError(err, "Planning failed, though nothing was wrong.")
	exercisetest.Equal(x, want, names(got.Next), "Next has the wrong tasks, or has them in the wrong order.")
	for i, task := range got.Next {
		exercisetest.Equal(x, i, task.ID, "Each task's ID must be its index in Next.")
	}
}

// watches returns an edge that leads nowhere, and adds what its Pick sees to seen.
func watches(seen *[]string) edge {
	return edge{Pick: func(state, update string) ([]graph.Task, error) {
		*seen = append(*seen, fmt.Sprintf("state [%s], update [%s]", state, update))
		return nil, nil
	}}
}

func TestExercise7_MakesTheNewStep(t *testing.T) {
	x := exercisetest.Begin(t)
	g, state := compile(x, drawn("a b", "Start>a a>b b>End")), x.Word()
	from := step{State: "in", Next: tasks("a"), Checkpoint: 4, Done: wrote("a"), Memo: json.RawMessage(`{"n":1}`)}
	x.Given("Start -> a -> b -> End\na wrote, after a step that has a Checkpoint, a Done and a Memo")
	x.Why("Only the Memo carries over. A step that kept the old Checkpoint would never be saved.")
	got, err := g.Plan(from, wrote("a"), state)
	requireNext(x, "[b]", got, err)
	exercisetest.Equal(x, step{Writes: wrote("a"), State: state, Next: tasks("b"), Memo: from.Memo}, got, "The new step has the wrong fields.")
	got, err = g.Plan(got, wrote("b"), state)
	requireNext(x, "[]", got, err)
}

func TestExercise7_OrdersTheTasks(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The order of the tasks is the order of their writes, so it must be the same in every run. A node that two edges lead to runs once.")
	got, err := planAfter(x, drawn("a b c d e", "Start>a,b a>e,d a>c b>d"), "a", "b")
	requireNext(x, "[c d e]", got, err)

	x.Why("Tasks with an Input are separate pieces of work, even for one node. Lesson 11 sends them.")
	sent := func(node, input string) graph.Task { return graph.Task{Node: node, Input: json.RawMessage(input)} }
	b := drawn("a b c", "Start>a")
	b.Connect("a", edge{To: []string{"b", "c"}, Pick: picks(sent("c", "2"), sent("b", "1"), sent("b", "1"), graph.Task{Node: "c"})})
	got, err = planAfter(x, b, "a")
	requireNext(x, "[c c(input 2) b(input 1) b(input 1)]", got, err)

	x.Why("A Pick may return a task with any ID. Saved writes find their tasks by the IDs that Plan gives.")
	for _, id := range []int{-1, 1, 7} {
		b = drawn("a b", "Start>a")
		b.Connect("a", edge{To: []string{"b"}, Pick: picks(graph.Task{ID: id, Node: "b"})})
		got, err = planAfter(x, b, "a")
		requireNext(x, "[b]", got, err)
	}
}

func TestExercise7_ARouterSeesOnlyItsOwnWrite(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A router after a asks what a did. It must not be fooled by b, which happened to run in the same step.")
	var seen []string
	b := drawn("a b", "Start>a,b")
	b.Connect("a", watches(&seen))
	b.Connect("b", watches(&seen))
	_, err := planAfter(x, b, "a", "b")
	x.NoError(err, "Plan failed, though nothing was wrong.")
	exercisetest.Equal(x, []string{"state [in a], update [a]", "state [in b], update [b]"}, seen, "The routers were shown the wrong things.")
	seen = nil
	_, err = planAfter(x, b, "b")
	x.NoError(err, "Plan failed, though nothing was wrong.")
	exercisetest.Equal(x, []string{"state [in b], update [b]"}, seen, "With one write, just its router must be asked.")
}

func TestExercise7_SparesTheReducer(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reducer may copy a long conversation. A step with a thousand tasks must not do that a thousand more times.")
	b, calls := drawn("a b c d", "Start>a,b,c a>d"), 0
	b.Reduce = func(state, word string) (string, error) { calls++; return addWord(state, word) }
	b.Connect("b", edge{To: []string{"d"}, UpdateOnly: true, Pick: picks(tasks("d")...)})
	b.AddRouter("c", func(string) string { return "d" }, "d")
	got, err := planAfter(x, b, "a", "b")
	requireNext(x, "[d]", got, err)
	exercisetest.Equal(x, 0, calls, "Plan called the reducer for an edge with no Pick, or for one that is UpdateOnly.")
	got, err = planAfter(x, b, "c")
	requireNext(x, "[d]", got, err)
	exercisetest.Equal(x, 0, calls, "Plan called the reducer, though with one write it was given the right state.")
}

func TestExercise7_AfterFunctionsComeBeforeTheOrder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Lesson 11's joins are After functions. They add tasks, and keep count in the Memo.")
	b := drawn("a b c d", "Start>a,b,c a>d")
	for _, node := range []string{"c", "b"} {
		b.After = append(b.After, func(s step) (step, error) {
			s.Memo = fmt.Appendf(nil, "%s%s", s.Memo, names(s.Next))
			s.Next = append(s.Next, tasks(node)...)
			return s, nil
		})
	}
	got, err := planAfter(x, b, "a")
	requireNext(x, "[b c d]", got, err)
	exercisetest.Equal(x, "[d][d c]", string(got.Memo), "Each After function must get the step that the one before it returned.")
}

func TestExercise7_FailsWithItsWrites(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The tasks did finish. Their writes must come back with the error, so that they need not run again.")
	for name, spoil := range map[string]func(*builder){
		"an edge fails": func(b *builder) {
			b.Connect("a", edge{Pick: func(_, _ string) ([]graph.Task, error) { return nil, errBroken }})
		},
		"the reducer fails": func(b *builder) {
			b.Reduce = func(_, _ string) (string, error) { return "", errBroken }
			b.Connect("a", watches(new([]string)))
		},
		"an After function fails": func(b *builder) {
			b.After = append(b.After, func(step) (step, error) { return step{}, errBroken })
		},
	} {
		b := drawn("a b", "Start>a,b")
		spoil(b)
		got, err := planAfter(x, b, "a", "b")
		x.ErrorIs(err, errBroken, fmt.Sprintf("When %s, Plan must pass its error on.", name))
		exercisetest.Equal(x, "[a b]", writers(got.Writes), fmt.Sprintf("When %s, the result must still have its Writes.", name))
	}
	b := drawn("a", "Start>a")
	b.AddRouter("a", func(string) string { panic("boom") })
	got, err := planAfter(x, b, "a")
	x.True(errors.As(err, new(*graph.PanicError)), "A router's panic did not become a *PanicError.")
	exercisetest.Equal(x, "[a]", writers(got.Writes), "After a panic, the result must still have its Writes.")
}

func TestExercise7_InjectsAnUpdate(t *testing.T) {
	x := exercisetest.Begin(t)
	b, word := drawn("a b c d", "Start>b,a a>c b>d"), x.Word()
	var seen []string
	b.Connect("b", watches(&seen))
	b.Guard = func([]write) error { return errBroken }
	b.After = append(b.After, func(s step) (step, error) { seen = append(seen, "After: "+writers(s.Writes)); return s, nil })
	g := compile(x, b)
	x.Given("%sInject(the zero step, Start, %q)", draw.Graph(g.Links()), word)
	x.Why("Every run begins like this: its input is a write from Start.")
	got, err := g.Inject(step{}, graph.Start, word)
	requireNext(x, "[a b]", got, err)
	exercisetest.Equal(x, word, got.State, "The input is not in the state.")

	seen = nil
	done := append(make([]write, 0, 8), wrote("a")...)
	at := step{State: "in", Next: numbered("a", "b"), Done: done, Memo: json.RawMessage("{}")}
	x.Given("%sState \"in\"  Next [a b]  Done [a], and a Guard that refuses everything\nInject(that step, \"b\", %q)", draw.Graph(g.Links()), word)
	x.Why("New input on a half-finished step keeps the work that was done, but alone says where the run goes.")
	got, err = g.Inject(at, "b", word)
	requireNext(x, "[d]", got, err)
	want := step{Writes: []write{done[0], {Node: "b", Update: word}}, State: "in a " + word, Next: tasks("d"), Memo: at.Memo}
	exercisetest.Equal(x, want, got, "The new step has the wrong fields.")
	exercisetest.Equal(x, []string{fmt.Sprintf("state [in a %[1]s], update [%[1]s]", word), "After: [a b]"}, seen, "The router or the After function was shown the wrong things.")
	exercisetest.Equal(x, "[a ]", updates(done[:2]), "The array behind the old step's Done was changed.")

	x.Given("Inject with a node that the graph lacks, and with an update that the reducer refuses")
	x.Why("Lesson 13 lets a user name the node and the update.")
	_, err = g.Inject(at, "nobody", word)
	x.ErrorIs(err, graph.ErrUnknownNode, "Inject accepted an unknown node.")
	_, err = g.Inject(at, "b", "poison")
	x.ErrorIs(err, errBroken, "Inject lost the reducer's error.")
}
