package stream

import (
	"context"
	"encoding/json"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Token sends a piece of a model's text to whoever reads the run under ctx, and
// waits until they have dealt with it. If nobody asked for tokens, it does nothing.
func Token(ctx context.Context, text string) { say(ctx, Tokens, text) }

// Report is Token for news of progress.
func Report(ctx context.Context, text string) { say(ctx, Progress, text) }

// Mute returns a context under which events of these modes are dropped. It suits
// a model call that is not for the user's eyes: lesson 10.
func Mute(ctx context.Context, modes Mode) context.Context {
	s, ok := ctx.Value(sinkKey{}).(sink)
	if !ok {
		return ctx
	}
	s.modes &^= modes
	return context.WithValue(ctx, sinkKey{}, s)
}

// Forward sends the updates of step, a step of a graph that the task under ctx
// is running, as Nested events: lesson 14.
func Forward[S, U any](ctx context.Context, step graph.Step[S, U]) error {
	s, path, ok := listener(ctx, Nested)
	if !ok {
		return nil
	}
	for _, event := range UpdatesOf(step) {
		data, err := json.Marshal(event.Update)
		if err != nil {
			return err
		}
		s.send(signal{mode: Nested, node: event.Node, checkpoint: step.Checkpoint, path: path, data: data})
	}
	return nil
}

// signal is an event from inside a step. It has no type parameters, so that a
// tool can send one without knowing which graph it is in.
type signal struct {
	mode       Mode
	node, text string
	checkpoint int64
	path       []graph.Task
	data       json.RawMessage
}

type sink struct {
	modes Mode
	depth int // how many tasks were running around the run
	send  func(signal)
}

type sinkKey struct{}

func listen(ctx context.Context, modes Mode, send func(signal)) context.Context {
	return context.WithValue(ctx, sinkKey{}, sink{modes: modes, depth: len(graph.Running(ctx)), send: send})
}

// listener returns the sink that wants mode, and the running tasks of its run.
func listener(ctx context.Context, mode Mode) (sink, []graph.Task, bool) {
	s, ok := ctx.Value(sinkKey{}).(sink)
	if !ok || s.modes&mode == 0 {
		return sink{}, nil, false
	}
	return s, graph.Running(ctx)[s.depth:], true
}

func say(ctx context.Context, mode Mode, text string) {
	s, running, ok := listener(ctx, mode)
	if !ok || text == "" {
		return
	}
	said := signal{mode: mode, text: text}
	if last := len(running) - 1; last >= 0 {
		said.node, said.path = running[last].Node, running[:last]
	}
	s.send(said)
}
