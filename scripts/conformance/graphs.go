package conformance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
)

type thread = checkpoint.Thread[fields, update]

// graphPlayer plays the cases of the kinds "graph" and "thread".
type graphPlayer struct {
	*builder
	c       Case
	store   store.Store
	streams bool
}

func newGraphPlayer(c Case, s store.Store, streams bool) graphPlayer {
	b := &builder{reducers: c.State, parallel: c.Lesson >= lessonOfParallel, failures: map[string]int{}, stepAt: map[string]int{}}
	b.countsFailures = bytes.Contains(c.Graph, []byte(`"times"`))
	return graphPlayer{builder: b, c: c, store: s, streams: streams}
}

func (p graphPlayer) play(ctx context.Context, a action) (seen, error) {
	spec, err := decodeStrictly[*graphSpec](p.c.Graph)
	if err := cmp.Or(err, p.reducers.check()); err != nil {
		return nil, err
	}
	p.runs = map[string]int{}
	g, err := p.compile(spec, "", a.Limit) // anew for each action, as another process would
	switch {
	case a.Do == "compile":
		return seen{"error": failureOf(err)}, nil
	case err != nil:
		return nil, err
	case p.c.Kind == "graph" && a.Do == "run":
		return p.run(ctx, spec, g.Start(update{Fields: a.Input}))
	case p.c.Kind == "graph":
		return nil, fmt.Errorf("unknown action %q for a graph with no thread", a.Do)
	}
	t := thread{Graph: g, Store: p.store, ID: a.Thread}
	got, err := p.act(ctx, spec, t, a)
	if err != nil {
		return nil, err
	}
	return got, p.seeThread(ctx, t, got)
}

func (p graphPlayer) act(ctx context.Context, spec *graphSpec, t thread, a action) (seen, error) {
	var at int64
	if a.At != nil {
		history, _, err := p.history(ctx, t)
		if err != nil || *a.At < 0 || *a.At >= len(history) {
			return nil, cmp.Or(err, fmt.Errorf("the history has no entry %d", *a.At))
		}
		at = history[*a.At]
	}
	switch {
	case a.Do == "run" && at == 0:
		return p.run(ctx, spec, t.Start(update{Fields: a.Input}))
	case a.Do == "run":
		return p.run(ctx, spec, timetravel.Fork(t, at, update{Fields: a.Input}))
	case a.Do == "continue" && at == 0:
		return p.run(ctx, spec, t.Resume())
	case a.Do == "continue":
		return p.run(ctx, spec, timetravel.Replay(t, at))
	case a.Do == "resume":
		answers := interrupt.Answers{}
		err := eachQuestion(ctx, t, func(q interrupt.Question, prompt string) {
			if answer, ok := a.Answers[prompt]; ok {
				answers[q.ID] = answer
			}
		})
		if err != nil {
			return nil, err
		}
		return p.run(ctx, spec, interrupt.Resume(t, answers))
	case a.Do == "update_state":
		_, err := timetravel.Edit(ctx, t, at, a.As, update{Fields: a.Update})
		if _, expected := a.Expect["error"]; expected {
			return seen{"error": failureOf(err)}, nil
		}
		return seen{}, err
	case a.Do == "history":
		_, entries, err := p.history(ctx, t)
		return seen{"history": entries}, err
	case a.Do == "get_state":
		return seen{}, nil
	}
	return nil, fmt.Errorf("unknown action %q", a.Do)
}

func (p graphPlayer) run(ctx context.Context, spec *graphSpec, run graph.Run[fields, update]) (seen, error) {
	if len(spec.PauseBefore)+len(spec.PauseAfter) > 0 {
		run = interrupt.Break(run, spec.PauseBefore, spec.PauseAfter)
	}
	w := watch(ctx, run, p.streams, p.stepOf)
	values := []fields{}
	byPath := map[string]map[int][]map[string]fields{"": {}}
	for _, event := range w.events {
		switch event.Mode {
		case stream.Values:
			values = append(values, p.reducers.full(event.State))
			continue
		case stream.Nested:
			if err := json.Unmarshal(event.Data, &event.Update); err != nil {
				return nil, err
			}
		}
		path := strings.Join(nodesOf(event.Path), "/")
		if byPath[path] == nil {
			byPath[path] = map[int][]map[string]fields{}
		}
		written := fields{}
		maps.Copy(written, event.Update.Fields)
		byPath[path][event.step] = append(byPath[path][event.step], map[string]fields{event.Node: written})
	}
	nested := map[string][][]map[string]fields{}
	for path, steps := range byPath {
		nested[path] = [][]map[string]fields{}
		for _, step := range slices.Sorted(maps.Keys(steps)) {
			nested[path] = append(nested[path], steps[step])
		}
	}
	updates := nested[""]
	delete(nested, "")
	return seen{
		"error": failureOf(w.err), "runs": p.runs, "state": p.reducers.full(w.state),
		"updates": updates, "nested": nested, "values": values,
	}, nil
}

// seeThread adds what a fresh load of the thread shows.
func (p graphPlayer) seeThread(ctx context.Context, t thread, got seen) error {
	status, err := t.Status(ctx)
	if err != nil {
		return err
	}
	interrupts := []map[string]string{}
	err = eachQuestion(ctx, t, func(q interrupt.Question, prompt string) {
		interrupts = append(interrupts, map[string]string{"node": q.Path[0], "value": prompt})
	})
	got["state"], got["next"], got["interrupts"] = p.reducers.full(status.State), sortedNodesOf(status.Next), interrupts
	return err
}

func eachQuestion(ctx context.Context, t thread, visit func(q interrupt.Question, prompt string)) error {
	questions, err := interrupt.Pending(ctx, t)
	for _, q := range questions {
		var prompt string
		if err := json.Unmarshal(q.Value, &prompt); err != nil {
			return err
		}
		visit(q, prompt)
	}
	return err
}

// history returns the thread's checkpoints as the cases list them, and their
// ids. The cases leave out a checkpoint that only goes back to another.
func (p graphPlayer) history(ctx context.Context, t thread) (ids []int64, entries []seen, err error) {
	history, err := timetravel.History(ctx, t)
	index := map[int64]*int{}
	entries = []seen{}
	for _, entry := range history {
		if len(entry.Writes) == 0 {
			index[entry.Checkpoint] = index[entry.Parent]
			continue
		}
		index[entry.Checkpoint], ids = new(len(ids)), append(ids, entry.Checkpoint)
		entries = append(entries, seen{"state": p.reducers.full(entry.State), "next": sortedNodesOf(entry.Next), "parent": index[entry.Parent]})
	}
	return ids, entries, err
}

func nodesOf(tasks []graph.Task) []string {
	nodes := make([]string, len(tasks))
	for i, task := range tasks {
		nodes[i] = task.Node
	}
	return nodes
}

func sortedNodesOf(tasks []graph.Task) []string {
	nodes := nodesOf(tasks)
	slices.Sort(nodes)
	return nodes
}
