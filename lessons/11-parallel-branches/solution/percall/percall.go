// Package percall gives each of an agent's tool calls a task of its own.
//
// The calls of one reply then run at once. Each result is saved as it comes, so
// a call that has finished never runs again because a sibling failed or paused.
//
// No call waits for an earlier one. A later call runs while an earlier one waits
// for approval, and two calls that change the same thing race. For tools that
// must run in the model's order, use lesson 16's layers.
//
// Role: runtime.
package percall

// DefaultLimit is a bound that suits tools which mostly wait on a network.
const DefaultLimit = 8
