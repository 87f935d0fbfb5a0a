package repeats

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
)

// seen is one call that was passed on.
type seen struct {
	Turn    string `json:"turn"`              // the id of the turn's human message
	Call    string `json:"call"`              // a hash, since arguments can be long
	Changed bool   `json:"changed,omitempty"` // it may have changed the world
}

const calls layer.Saved[seen] = "repeats"

// Layer returns the layer "repeats". It passes on the same call limit times. After
// that it answers the call itself, with a Failure that has the word "repeat".
// Two calls are the same if their Name, Args and InvalidArgs are.
//
// A call's count starts again with each human message. It also starts again when
// a different call that is not read-only has succeeded, since the same call may
// then give a new result.
//
// The counts are kept in a layer.Saved named "repeats", and nowhere else. An error
// from reading that, or from next, stops the run. Check refuses a limit below 1.
func Layer(limit int) layer.Layer {
	return layer.Layer{
		Name: "repeats",
		Check: func(agent.Config) error {
			if limit < 1 {
				return fmt.Errorf("its limit is %d, and must be at least 1", limit)
			}
			return nil
		},
		WrapCall: func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
			earlier, err := calls.All(call.State)
			if err != nil {
				return layer.Result{}, err
			}
			this := seen{Turn: turnOf(call.State), Call: hash(call)}
			if count(earlier, this) >= limit {
				return call.Failure("do not repeat this call. Use the result that you have, or try something else."), nil
			}
			result, err := next(ctx, call)
			if err != nil {
				return layer.Result{}, err
			}
			this.Changed = !call.ReadOnly() && !result.IsError
			return result, calls.Add(ctx, this)
		},
	}
}

// count returns how often this call has been made since its count started.
func count(earlier []seen, this seen) int {
	times := 0
	for _, e := range earlier {
		switch {
		case e.Turn != this.Turn:
		case e.Call == this.Call:
			times++
		case e.Changed:
			times = 0
		}
	}
	return times
}

func turnOf(state chat.State) string {
	for _, m := range slices.Backward(state.Messages) {
		if m.Type() == message.TypeHuman {
			return m.MessageID()
		}
	}
	return ""
}

func hash(call layer.Call) string {
	text := fmt.Sprintf("%q %q %q", call.Name, call.Args, call.InvalidArgs)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
}
