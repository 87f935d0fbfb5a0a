package layer

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
)

// Policy says whether a person must approve call. It is asked again when a paused
// run goes on, so it must give the same answer for the same call and state.
type Policy func(ctx context.Context, call Call) (ask bool, err error)

// UnlessReadOnly is the policy that asks about every call that is not read-only.
func UnlessReadOnly(_ context.Context, call Call) (bool, error) {
	// TODO: say whether a person must approve this call.
	return false, exercise.Unsolved("16.5")
}

// Approve returns the layer "approve". It asks a person about the calls that
// policy picks, by way of approval.Require, and passes the others on as they are.
// Its Check refuses a nil policy.
//
//   - A call that fails its Check goes on blocked, with that cause. Neither
//     the policy nor the person is asked.
//   - An approved call goes on, with the person's Args if they gave any. Its
//     result gets the text that Require returns, and keeps everything else.
//   - A rejected call does not go on. It gets a Failure with Require's words.
//   - A pause, and any error of the policy or of next, is returned as an error.
func Approve(policy Policy) Layer {
	return Layer{
		Name: "approve",
		// TODO: refuse a nil policy.
		WrapCall: func(ctx context.Context, call Call, next Handler) (Result, error) {
			// TODO: pass on the calls that nobody need be asked about.
			// TODO: have your approval.Require ask about the others.
			return Result{}, exercise.Unsolved("16.5")
		},
	}
}
