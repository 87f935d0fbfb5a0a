package layer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/16-layers/solution/order"
)

// savedReads holds the names of the read-only tools. Planning a step has no
// context with which to ask the layers, so the model node saves them for it.
const savedReads Saved[[]string] = "layer.reads"

func (s *stack) modelNode(ctx context.Context, state chat.State) (chat.Update, error) {
	if err := s.limitReplies(state); err != nil {
		return chat.Update{}, err
	}
	tools, err := s.toolsFor(ctx, state)
	if err != nil {
		return chat.Update{}, err
	}
	update, err := s.askModel(ctx, state, tools)
	if err != nil {
		return chat.Update{}, err
	}
	if len(agent.OpenCalls(update.Messages)) > 1 {
		if err := saveReads(ctx, state, tools); err != nil {
			return chat.Update{}, err
		}
	}
	if !s.has(afterModel) {
		return update, nil
	}
	state.Messages = slices.Concat(state.Messages, update.Messages)
	more, err := s.afterModelHooks(ctx, state)
	return combine(update, more), err
}

// limitReplies stops a turn that goes back to the model with no tool to run, which
// the limit on rounds does not see. It leaves room for a typed answer's attempts.
func (s *stack) limitReplies(state chat.State) error {
	replies := 0
	for _, m := range slices.Backward(state.Messages) {
		if m.Type() == message.TypeHuman {
			break
		}
		if m.Type() == message.TypeAI {
			replies++
		}
	}
	if replies-structured.MaxAttempts < s.rounds {
		return nil
	}
	return fmt.Errorf("%w: the turn has no answer after %d replies: look at each layer's Done and AfterModel, or raise MaxRounds in agent.Config",
		graph.ErrStepLimit, replies)
}

func saveReads(ctx context.Context, state chat.State, tools toolset) error {
	var names []string
	for _, t := range tools.tools {
		if t.ReadOnly {
			names = append(names, t.Spec.Name)
		}
	}
	saved, err := savedReads.Last(state)
	if err != nil || slices.Equal(saved, names) {
		return err
	}
	return savedReads.Add(ctx, names)
}

// plan says what follows the model or the tools: the next calls, the model, or
// the end of the turn. Each batch of calls is a step, and so is saved before the
// next one starts.
func (s *stack) plan(step chat.Step) (chat.Step, error) {
	n := len(step.Writes)
	if n == 0 || step.Writes[n-1].Node != agent.ModelNode && step.Writes[n-1].Node != agent.ToolsNode {
		return step, nil
	}
	calls := agent.OpenCalls(step.State.Messages)
	switch {
	case len(calls) > 1:
		reads, err := savedReads.Last(step.State)
		if err != nil {
			return step, err
		}
		readOnly := func(call message.ToolCall) bool { return slices.Contains(reads, call.Name) }
		calls = order.Batch(calls, readOnly, percall.DefaultLimit)
	case len(calls) == 1: // a batch already
	case !s.done(step.State):
		step.Next = []graph.Task{{Node: agent.ModelNode}}
	case s.end != graph.End:
		step.Next = []graph.Task{{Node: s.end}}
	}
	for _, call := range calls {
		task, err := parallel.Send(agent.ToolsNode, call)
		if err != nil {
			return step, err
		}
		step.Next = append(step.Next, task)
	}
	return step, nil
}

func modelSpokeLast(state chat.State) bool { return endsWithReply(state.Messages) }

func endsWithReply(messages []message.BaseMessage) bool {
	return len(messages) > 0 && messages[len(messages)-1].Type() == message.TypeAI
}

// batch is the tasks of the step in progress, and their queue if they are several.
type batch struct {
	tasks []graph.Task
	queue *order.Queue
}

type batchKey struct{}

// execute runs all the tasks of a step at once, with a queue for them to start by.
func execute(ctx context.Context, g *chat.Graph, state chat.State, tasks []graph.Task) ([]graph.Write[chat.Update], error) {
	b := batch{tasks: tasks}
	if len(tasks) > 1 {
		b.queue = order.NewQueue(len(tasks))
	}
	return parallel.Execute[chat.State, chat.Update](len(tasks))(context.WithValue(ctx, batchKey{}, b), g, state, tasks)
}

func (s *stack) toolsNode(ctx context.Context, state chat.State) (_ chat.Update, err error) {
	call := Call{State: state, start: func() {}}
	if b, _ := ctx.Value(batchKey{}).(batch); b.queue != nil {
		running := graph.Running(ctx)
		place := slices.IndexFunc(b.tasks, func(t graph.Task) bool { return t.ID == running[len(running)-1].ID })
		call.start = func() { b.queue.Release(place, nil) }
		defer func() { b.queue.Release(place, err) }()
		defer graph.Catch(&err)
		if err := b.queue.Wait(ctx, place); err != nil {
			return chat.Update{}, err
		}
	}
	call.ToolCall, err = parallel.Input[message.ToolCall](ctx)
	if errors.Is(err, parallel.ErrNoInput) { // lesson 04's agent saved this task: let plan split it
		return chat.Update{}, nil
	}
	if err != nil {
		return chat.Update{}, err
	}
	if call.tools, err = s.toolsFor(ctx, state); err != nil {
		return chat.Update{}, err
	}
	return s.answerCall(ctx, call)
}
