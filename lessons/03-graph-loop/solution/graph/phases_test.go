package graph_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/exercisetest"
)

// numbered is tasks, with the ids that planning gives them.
func numbered(nodes ...string) []graph.Task {
	all := tasks(nodes...)
	for i := range all {
		all[i].ID = i
	}
	return all
}

// wrote returns a write from each node, of the node's name.
func wrote(nodes ...string) []write {
	var all []write
	for i, node := range nodes {
		all = append(all, write{Task: i, Node: node, Update: node})
	}
	return all
}

func updates(writes []write) string {
	var words []string
	for _, w := range writes {
		words = append(words, w.Update)
	}
	return fmt.Sprint(words)
}

func TestExercise6_RunsEveryTaskOnOneState(t *testing.T) {
	x := exercisetest.Begin(t)
	b, state := drawn("a b c", "Start>a,b,c"), x.Word()
	for name := range b.Nodes {
		b.Nodes[name] = func(_ context.Context, seen string) (string, error) { return name + "/" + seen, nil }
	}
	x.Given("State %q  Next [a b c]\neach node returns its name and the state that it saw", state)
	x.Why("If a task saw another's update, the result would depend on which ran first.")
	writes, err := compile(x, b).RunTasks(t.Context(), step{State: state, Next: numbered("a", "b", "c")})
	x.NoError(err, "RunTasks failed, though no node did.")
	exercisetest.Equal(x, fmt.Sprintf("[a/%[1]s b/%[1]s c/%[1]s]", state), updates(writes), "RunTasks did not run each task once, in order, on the step's state.")
}

func TestExercise6_StopsAtTheFirstError(t *testing.T) {
	x := exercisetest.Begin(t)
	b, ranLast := drawn("a b c", "Start>a,b,c"), false
	b.Nodes["b"] = fails
	b.Nodes["c"] = func(context.Context, string) (string, error) { ranLast = true; return "c", nil }
	x.Given("Next [a b c], and b fails")
	x.Why("Task a may have booked a flight. Its write must come back, or it will be booked again.")
	g := compile(x, b)
	writes, err := g.RunTasks(t.Context(), step{Next: numbered("a", "b", "c")})
	x.Solved(err)
	x.ErrorIs(err, errBroken, "RunTasks lost b's error.")
	exercisetest.Equal(x, "[a]", writers(writes), "RunTasks did not return just the writes of the tasks that finished.")
	x.True(!ranLast, "Task c ran after b had failed.")

	x.Given("Next [a], and the context has ended")
	x.Why("RunTask looks at the context that you give it.")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = g.RunTasks(ctx, step{Next: numbered("a")})
	x.ErrorIs(err, context.Canceled, "RunTasks did not run the task under ctx.")
}

func TestExercise6_SkipsFinishedTasks(t *testing.T) {
	x := exercisetest.Begin(t)
	b, word := drawn("a b c", "Start>a,b,c"), x.Word()
	b.Nodes["c"] = fails
	done := append(make([]write, 0, 8), write{Task: 1, Node: "b", Update: word})
	from := step{Next: numbered("a", "b", "b", "c"), Done: done}
	x.Given("Next [a b b c], with ids 0 to 3\nDone has task 1, which wrote %q; c fails", word)
	x.Why("A resumed step must do no work twice, and must end as it would have with no stop. One node can have several tasks.")
	writes, err := compile(x, b).RunTasks(t.Context(), from)
	x.Solved(err)
	exercisetest.Equal(x, "[a b c]", names(from.Unfinished()), "Unfinished did not leave out just task 1.")
	x.ErrorIs(err, errBroken, "RunTasks lost c's error.")
	exercisetest.Equal(x, "[a "+word+" b]", updates(writes), "The old write and the new ones are not in order of task id.")

	x.Why("The caller still holds the step, and an old step must stay true.")
	exercisetest.Equal(x, numbered("a", "b", "b", "c"), from.Next, "The step's Next was changed.")
	exercisetest.Equal(x, "["+word+" ]", updates(done[:2]), "The array behind the step's Done was changed.")
}

func TestExercise6_UsesTheExecutor(t *testing.T) {
	x := exercisetest.Begin(t)
	b, state := drawn("a b c", "Start>a,b,c"), x.Word()
	var got string
	b.Execute = func(ctx context.Context, g *graph.Graph[string, string], state string, tasks []graph.Task) ([]write, error) {
		got = state + " " + names(tasks)
		w, err := g.RunTask(ctx, state, tasks[len(tasks)-1])
		return []write{w}, errors.Join(err, errBroken)
	}
	x.Given("State %q  Next [a b c]  Done [a]\nthe builder's Execute finishes c, and then fails", state)
	x.Why("Lesson 11 runs tasks at the same time by setting Execute.")
	writes, err := compile(x, b).RunTasks(t.Context(), step{State: state, Next: numbered("a", "b", "c"), Done: wrote("a")})
	x.Solved(err)
	exercisetest.Equal(x, state+" [b c]", got, "Execute was not given the state and the unfinished tasks.")
	x.ErrorIs(err, errBroken, "RunTasks lost Execute's error.")
	exercisetest.Equal(x, "[a c]", writers(writes), "RunTasks did not return the old write and Execute's.")
}

func TestExercise6_AppliesAllWritesOrNone(t *testing.T) {
	x := exercisetest.Begin(t)
	g, w := compile(x, drawn("a", "Start>a")), x.Words(3)
	x.Given("state %q, and the writes %q and %q\nthe reducer adds a word to the state", w[0], w[1], w[2])
	x.Why("Each write goes into the state that the one before it made.")
	state, err := g.Apply(w[0], wrote(w[1], w[2]))
	x.NoError(err, "Apply refused good writes.")
	exercisetest.Equal(x, w[0]+" "+w[1]+" "+w[2], state, "Apply did not reduce each write in order.")
	state, err = g.Apply(w[0], nil)
	x.NoError(err, "Apply refused an empty list of writes.")
	exercisetest.Equal(x, w[0], state, "With no writes, the state must stay as it is.")

	x.Given("the second of three writes is from the node gardener, and the reducer refuses it")
	x.Why("Half a step is a state that must never be saved or shown.")
	state, err = g.Apply(w[0], []write{{Node: "a", Update: "a"}, {Node: "gardener", Update: "poison"}, {Node: "c", Update: "c"}})
	x.ErrorIs(err, errBroken, "Apply lost the reducer's error.")
	x.Contains(fmt.Sprint(err), "gardener", "The error does not name the node that wrote.")
	exercisetest.Equal(x, "", state, "With an error, Apply must return the zero state.")
}

func TestExercise6_AsksTheGuard(t *testing.T) {
	x := exercisetest.Begin(t)
	b, asked := drawn("a", "Start>a"), ""
	b.Guard = func(writes []write) error {
		asked += writers(writes)
		switch writes[0].Node {
		case "refuse":
			return errBroken
		case "panic":
			panic("boom")
		}
		return nil
	}
	g := compile(x, b)
	x.Given("a Guard that refuses the writes [refuse b], and panics at [panic b]")
	x.Why("In lesson 11 a Guard stops two tasks from overwriting one field. A single write cannot clash with another.")
	_, err := g.Apply("in", wrote("refuse"))
	x.NoError(err, "Apply refused a single write.")
	state, err := g.Apply("in", wrote("a", "b"))
	x.NoError(err, "Apply failed, though the Guard agreed.")
	exercisetest.Equal(x, "in a b", state, "Apply did not go on after the Guard agreed.")
	exercisetest.Equal(x, "[a b]", asked, "The Guard must be asked once about several writes, and never about one.")

	state, err = g.Apply("in", wrote("refuse", "b"))
	x.ErrorIs(err, errBroken, "Apply lost the Guard's error.")
	exercisetest.Equal(x, "", state, "With an error, Apply must return the zero state.")

	x.Why("One server runs many graphs. A panic must end one run, and not the process.")
	x.NoError(caught(func() { _, err = g.Apply("in", wrote("panic", "b")) }), "The Guard's panic got out of Apply.")
	x.True(errors.As(err, new(*graph.PanicError)), "The Guard's panic did not become a *PanicError.")
}
