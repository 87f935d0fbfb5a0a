package repeats

import (
	"context"

	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/shared/exercise"
)

// TODO: design the type of an entry, and declare a layer.Saved of that type.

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
		// TODO: refuse a limit that cannot work.
		WrapCall: func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
			// TODO: count the earlier calls that this one repeats, and stop it or pass it on.
			// TODO: save what later calls will need to know.
			return layer.Result{}, exercise.Unsolved("16.4")
		},
	}
}
