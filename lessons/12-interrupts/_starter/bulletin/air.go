package bulletin

import (
	"context"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

// Air returns a node that asks whether to put out a bulletin, naming the state's
// city. If the answer is no, it does nothing more. If it is yes, it asks for the
// text. It books exactly one slot, reads the text in it once, and sets Aired.
// It fails if Ask or the radio does.
func Air(radio Radio) graph.Node[State, State] {
	// TODO: each bulletin is read once, but the radio station's bill is too high.
	return func(ctx context.Context, state State) (State, error) {
		wanted, err := interrupt.Ask[bool](ctx, "wanted", "Put out a bulletin for "+state.City+"?")
		if err != nil || !wanted {
			return state, err
		}
		slot, err := radio.Book(ctx, state.City)
		if err != nil {
			return state, err
		}
		text, err := interrupt.Ask[string](ctx, "text", "What should it say?")
		if err != nil {
			return state, err
		}
		state.Aired = true
		return state, radio.Read(ctx, slot, text)
	}
}
