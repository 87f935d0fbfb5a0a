package provider

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// JoinCalls puts streamed fragments together, and returns the calls in the order
// in which they first appear. To find a fragment's call:
//
//  1. With an id, it belongs to the call with that id, or opens a new call. Its
//     index, if it has one, refers to that call from then on.
//  2. With only an index, it belongs to the call that the index last referred to,
//     or opens a new one.
//  3. With neither, it opens a new call if it has a name or there is no call yet.
//     Otherwise it continues the call that was opened last.
//
// A call keeps the first id, name and Opaque that it is given. Only arguments
// add up. Calls are made by message.NewToolCall, and a missing id stays missing.
func JoinCalls(fragments []Fragment) []message.ToolCall {
	// TODO: this is lesson 06's way, and it trusts the index. Calls that share an
	// index, or have none, run together, and a name that is repeated grows.
	var drafts []*callDraft
	byIndex := map[int]*callDraft{}
	for _, f := range fragments {
		index := 0
		if f.Index != nil {
			index = *f.Index
		}
		call := byIndex[index]
		if call == nil {
			call = &callDraft{id: f.ID, opaque: f.Opaque}
			drafts = append(drafts, call)
			byIndex[index] = call
		}
		call.name += f.Name
		call.arguments = append(call.arguments, f.Arguments...)
	}
	var calls []message.ToolCall
	for _, draft := range drafts {
		call := message.NewToolCall(draft.id, draft.name, string(draft.arguments))
		call.Opaque = draft.opaque
		calls = append(calls, call)
	}
	return calls
}

// callDraft is a call whose fragments are still arriving.
type callDraft struct {
	id, name          string
	arguments, opaque []byte
}
