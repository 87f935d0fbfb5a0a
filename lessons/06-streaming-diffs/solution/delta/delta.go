// Package delta streams the three parts of a model's reply: its text, its
// reasoning and the arguments of its calls.
//
// A model sends them through a [Reply]. A reader asks stream.Events for
// stream.Tokens, [Reasoning] or [Arguments], and gets only what it asked for.
// Each event's MessageID is the id that the whole reply is then stored under.
// An attempt that fails is never stored, and the next attempt has another id.
//
// Role: runtime.
package delta

import (
	"cmp"
	"context"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
)

// Modes for stream.Events, beside those of package stream.
const (
	Reasoning stream.Mode = stream.Nested << (1 + iota) // a piece of a model's reasoning
	Arguments                                           // a fragment of a call's arguments

	All = stream.Tokens | Reasoning | Arguments
)

// piece is an event that fits any graph.
type piece = stream.Event[struct{}, struct{}]

// Call is a tool call that is being written.
type Call struct {
	Index    int // any number that tells it from the reply's other calls
	ID, Tool string
}

// Reply sends one attempt at a reply to whoever reads the run. Its methods wait
// as stream.Token does, and are for one goroutine.
type Reply struct {
	ctx   context.Context
	id    string
	heard bool
	calls map[int]Call
	watch func(call Call, fragment string)
}

type replyKey struct{}

// Begin starts a reply. Send the request under the context that it returns, so
// that the HTTP client can find the reply with Current.
func Begin(ctx context.Context) (context.Context, *Reply) {
	r := &Reply{ctx: ctx, id: message.NewID(), calls: map[int]Call{}}
	return context.WithValue(ctx, replyKey{}, r), r
}

// Current returns the reply that is being written under ctx, or nil.
func Current(ctx context.Context) *Reply {
	r, _ := ctx.Value(replyKey{}).(*Reply)
	return r
}

// Text sends a piece of the reply's text, unless it is empty.
func (r *Reply) Text(text string) {
	if text != "" {
		r.send(piece{Mode: stream.Tokens, Text: text})
	}
}

// Reasoning sends a piece of the model's reasoning, unless it is empty.
func (r *Reply) Reasoning(text string) {
	if text != "" {
		r.send(piece{Mode: Reasoning, Text: text})
	}
}

// Arguments sends a fragment of a call's arguments. Servers name a call only in
// its first fragment, so an empty ID or Tool is the last one given for the Index.
// An empty fragment is sent only if it names the call.
func (r *Reply) Arguments(call Call, fragment string) {
	known := r.calls[call.Index]
	call.ID = cmp.Or(call.ID, known.ID)
	call.Tool = cmp.Or(call.Tool, known.Tool)
	r.calls[call.Index] = call
	if fragment == "" && call.ID == known.ID && call.Tool == known.Tool {
		return
	}
	r.send(piece{Mode: Arguments, Text: fragment, CallID: call.ID, Tool: call.Tool})
	if r.watch != nil {
		r.watch(call, fragment)
	}
}

// Watch has each later fragment passed to watch, whether or not a reader asked
// for Arguments. It replaces any earlier watch. Lesson 08's package draft uses it.
func (r *Reply) Watch(watch func(call Call, fragment string)) { r.watch = watch }

// End returns the whole reply, for the model to return. If a reader heard any of
// it, then reply.Identified and chat.Add give it the id that the reader heard.
func (r *Reply) End(reply message.AIMessage) message.AIMessage {
	if !r.heard {
		return reply
	}
	return reply.Reserve(r.id)
}

func (r *Reply) send(p piece) {
	p.MessageID = r.id
	if p.Send(r.ctx) {
		r.heard = true
	}
}
