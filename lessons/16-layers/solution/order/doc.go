// Package order keeps the tool calls of one reply in the model's order.
//
// [Batch] picks the calls that may share a step, and a [Queue] lets those start
// one after another. Package layer uses both.
//
// Role: runtime.
package order
