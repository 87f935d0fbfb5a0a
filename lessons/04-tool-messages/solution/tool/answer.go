package tool

import (
	"context"
	"errors"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// Answer runs the tool that call asks for, under ctx, and returns call.Result
// of its text.
//
// A call that goes wrong is answered too, with a call.Failure that gives the
// cause, so that the model can try again. That covers an unknown tool (list the
// known ones), a call with InvalidArgs (quote them, and run nothing), and a tool
// that fails or panics.
//
// Answer itself fails in two cases. If ctx has ended before Answer starts, or
// by the time that the tool fails, it returns ctx.Err(), whatever else is wrong.
// Otherwise, if errors.Is finds graph.ErrHalt in the tool's error, it returns
// that error.
func (b *Toolbox) Answer(ctx context.Context, call message.ToolCall) (message.ToolMessage, error) {
	if err := ctx.Err(); err != nil {
		return message.ToolMessage{}, err
	}
	text, err := b.run(ctx, call)
	switch {
	case err == nil:
		return call.Result(text), nil
	case ctx.Err() != nil: // ask ctx, not err: a tool's own timeout goes to the model
		return message.ToolMessage{}, ctx.Err()
	case errors.Is(err, graph.ErrHalt):
		return message.ToolMessage{}, err
	default:
		return call.Failure(err.Error()), nil
	}
}

// run is a function of its own because a panic ends the function that catches
// it. Answer must go on, to turn the error into a tool message.
func (b *Toolbox) run(ctx context.Context, call message.ToolCall) (_ string, err error) {
	defer graph.Catch(&err)
	t, known := b.Find(call.Name)
	if !known {
		return "", fmt.Errorf("there is no tool named %q; the tools are %q", call.Name, b.Names())
	}
	if call.InvalidArgs != "" {
		return "", fmt.Errorf("%w: not a JSON object: %.200s", ErrBadArguments, call.InvalidArgs)
	}
	return t.Run(ctx, call.Args)
}
