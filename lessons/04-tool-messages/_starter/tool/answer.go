package tool

import (
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercise"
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
	// TODO: run the tool that the call names (b.Find and b.Names know the tools).
	// TODO: do that in a second function, since a panic ends the one that catches it.
	// TODO: turn each outcome, good or bad, into a tool message.
	// TODO: fail only if the run must stop. ErrHalt is in lesson 03's package graph.
	return message.ToolMessage{}, exercise.Unsolved("4.2")
}
