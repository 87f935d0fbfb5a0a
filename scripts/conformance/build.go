package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/subgraph"
)

// width is how many tasks of a step run at once.
const width = 8

// builder turns a case's graph into ours, and counts what its nodes do.
type builder struct {
	reducers       reducers
	parallel       bool // it may use lesson 11
	countsFailures bool // some op fails only so many times

	mu       sync.Mutex
	runs     map[string]int // in this action, by path
	failures map[string]int // in the whole case, by path
	steps    int            // begun so far, at any depth
	stepAt   map[string]int // the one that each running graph is on
}

func (b *builder) compile(spec *graphSpec, prefix string, limit int) (*graph.Graph[fields, update], error) {
	g := graph.New(b.reducers.reduce)
	g.Limit = limit
	if b.parallel {
		g.Guard = parallel.OneWriter(b.reducers.overwritten)
		g.Execute = b.execute
	}
	for name, node := range spec.Nodes {
		if node.child == nil {
			g.AddNode(name, b.node(prefix+name, name, node.ops))
			connectGotos(g, spec, name, node.ops)
			continue
		}
		child, err := b.compile(node.child, prefix+name+"/", limit)
		if err != nil {
			return nil, err
		}
		g.AddNode(name, withInput(b.subgraph(name, node.child, child)))
	}
	for _, edge := range spec.Edges {
		g.AddEdge(edge[0], edge[1])
	}
	for _, router := range spec.Routers {
		pick := func(state fields, _ update) ([]graph.Task, error) { return router.pick(state) }
		g.Connect(router.From, graph.Edge[fields, update]{To: router.nodes(), Pick: pick})
	}
	for _, join := range spec.Joins {
		parallel.Join(g, join.From, join.To)
	}
	return g.Compile()
}

func (b *builder) subgraph(name string, spec *graphSpec, g *graph.Graph[fields, update]) graph.Node[fields, update] {
	whole := func(state fields) update { return update{Fields: state} }
	if len(spec.PauseBefore)+len(spec.PauseAfter) == 0 {
		return subgraph.Shared(name, g, whole, b.reducers.combine)
	}
	// A breakpoint wraps a run, so it goes between the two halves of a call.
	return func(ctx context.Context, state fields) (changed update, err error) {
		child, err := subgraph.Prepare(ctx, name, g, whole(state))
		if err != nil {
			return changed, err
		}
		child.Run = interrupt.Break(child.Run, spec.PauseBefore, spec.PauseAfter)
		result, err := subgraph.Collect(ctx, child)
		for _, u := range result.Updates {
			changed = b.reducers.combine(changed, u)
		}
		return changed, err
	}
}

func connectGotos(g *graph.Builder[fields, update], spec *graphSpec, name string, ops []op) {
	var to []string
	for _, o := range ops {
		to = append(to, o.nodes()...)
	}
	if len(to) > 0 {
		to = slices.DeleteFunc(to, func(target string) bool { _, exists := spec.Nodes[target]; return !exists })
		g.Connect(name, parallel.Goto[fields](func(u update) []graph.Task { return u.Goto }, to...))
	}
}

// withInput has node read its task's input in place of the state, if it has one.
func withInput(node graph.Node[fields, update]) graph.Node[fields, update] {
	return func(ctx context.Context, state fields) (update, error) {
		switch input, err := parallel.Input[fields](ctx); {
		case err == nil:
			state = input
		case !errors.Is(err, parallel.ErrNoInput):
			return update{}, err
		}
		return node(ctx, state)
	}
}

func (b *builder) node(path, name string, ops []op) graph.Node[fields, update] {
	return withInput(func(ctx context.Context, state fields) (update, error) {
		b.count(b.runs, path)
		u := update{Fields: fields{}}
		for i, o := range ops {
			var err error
			switch o.Op {
			case "put":
				u.Fields[o.Field] = o.Value
			case "copy":
				u.Fields[o.Field] = b.reducers.write(name, o.Field, state[o.From].number()+o.Plus)
			case "ask":
				prompt := o.Prompt
				if o.From != "" {
					prompt = fmt.Sprintf("%s:%d", prompt, state[o.From].number())
				}
				var answer int
				answer, err = interrupt.Ask[int](ctx, fmt.Sprint("op", i), prompt)
				u.Fields[o.Field] = b.reducers.write(name, o.Field, answer)
			case "fail":
				if o.Times == nil || b.count(b.failures, path) <= *o.Times {
					err = errFailOp
				}
			case "goto":
				u.Goto, err = o.pick(state)
			default:
				err = fmt.Errorf("unknown op %q", o.Op)
			}
			if err != nil {
				return update{}, err
			}
		}
		return u, nil
	})
}

func (b *builder) count(counts map[string]int, path string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	counts[path]++
	return counts[path]
}

// execute is lesson 11's executor. It also notes which step each graph is on,
// since the cases group a subgraph's events by step.
func (b *builder) execute(ctx context.Context, g *graph.Graph[fields, update], state fields, tasks []graph.Task) ([]graph.Write[update], error) {
	b.mu.Lock()
	b.steps++
	b.stepAt[fmt.Sprint(graph.Running(ctx))] = b.steps
	b.mu.Unlock()
	if !b.countsFailures || len(slices.Compact(sortedNodesOf(tasks))) == len(tasks) {
		return parallel.Execute[fields, update](width)(ctx, g, state, tasks)
	}
	// If a node fails "the first two times", which of its tasks fail depends on who
	// starts first. So start them as LangGraph does: in turn, sent ones first.
	sent := slices.IndexFunc(tasks, func(task graph.Task) bool { return task.Input != nil })
	writes, err := parallel.Execute[fields, update](1)(ctx, g, state, slices.Concat(tasks[sent:], tasks[:sent]))
	slices.SortFunc(writes, func(x, y graph.Write[update]) int { return x.Task - y.Task })
	return writes, err
}

func (b *builder) stepOf(path []graph.Task) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.stepAt[fmt.Sprint(path)]
}
