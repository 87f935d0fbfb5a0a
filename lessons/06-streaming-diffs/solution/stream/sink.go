package stream

import (
	"context"
	"encoding/json"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Token sends a piece of a model's text to whoever reads the run under ctx, and
// waits until they have dealt with it. If nobody asked for tokens, it does nothing.
// A model uses package delta, whose tokens also name their message.
func Token(ctx context.Context, text string) { say(ctx, Tokens, text) }

// Report is Token for a report of progress.
func Report(ctx context.Context, text string) { say(ctx, Progress, text) }

// Mute returns a context under which events of these modes are dropped. It suits
// a model call that is not for the user's eyes: lesson 10. Muting Tokens
// silences a whole reply, with its reasoning and its calls' arguments.
func Mute(ctx context.Context, modes Mode) context.Context {
	s, ok := ctx.Value(sinkKey{}).(sink)
	if !ok {
		return ctx
	}
	s.muted |= modes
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
		s.send(signal{Mode: Nested, Node: event.Node, Checkpoint: step.Checkpoint, Path: path, Data: data})
	}
	return nil
}

// Send is Token for an event that needs more fields than Text, or has a mode of
// its own. It fills in Node, Task and Path, and reports whether anyone listened.
// Update and State are not sent.
func (e Event[S, U]) Send(ctx context.Context) bool {
	s, running, ok := listener(ctx, e.Mode)
	if !ok || e.MessageID != "" && s.muted&Tokens != 0 {
		return false
	}
	said := signal{Mode: e.Mode, Text: e.Text, Data: e.Data, MessageID: e.MessageID, CallID: e.CallID, Tool: e.Tool}
	if last := len(running) - 1; last >= 0 {
		said.Node, said.Task, said.Path = running[last].Node, running[last], running[:last]
	}
	s.send(said)
	return true
}

// signal is an event from inside a step. It holds no state and no update, so a
// tool can send one without knowing which graph it is in.
type signal = Event[struct{}, struct{}]

// from returns s as an event of one graph.
func (Event[S, U]) from(s signal) Event[S, U] {
	return Event[S, U]{
		Mode: s.Mode, Node: s.Node, Text: s.Text, Checkpoint: s.Checkpoint, Path: s.Path, Data: s.Data,
		Task: s.Task, MessageID: s.MessageID, CallID: s.CallID, Tool: s.Tool,
	}
}

type sink struct {
	modes Mode
	muted Mode
	depth int // how many tasks were running around the run
	send  func(signal)
}

type sinkKey struct{}

// listen returns a context that carries a sink. Token, Report and the like call
// send for each event of these modes, on the goroutine that they were called on.
func listen(ctx context.Context, modes Mode, send func(signal)) context.Context {
	return context.WithValue(ctx, sinkKey{}, sink{modes: modes, depth: len(graph.Running(ctx)), send: send})
}

// listener returns the sink that wants mode, and the running tasks of its run.
func listener(ctx context.Context, mode Mode) (sink, []graph.Task, bool) {
	s, ok := ctx.Value(sinkKey{}).(sink)
	if !ok || (s.modes&^s.muted)&mode == 0 {
		return sink{}, nil, false
	}
	return s, graph.Running(ctx)[s.depth:], true
}

func say(ctx context.Context, mode Mode, text string) {
	if text != "" {
		signal{Mode: mode, Text: text}.Send(ctx)
	}
}
