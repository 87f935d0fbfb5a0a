package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/term"
)

// A Want describes one message of a request.
type Want struct {
	text string
	fits func(mock.Message) bool
}

// User is a user message with this text, spaces at its ends aside.
func User(text string) Want {
	return Want{"user: " + quote(text), func(m mock.Message) bool {
		return m.Role == "user" && strings.TrimSpace(m.Content) == strings.TrimSpace(text)
	}}
}

// Question returns a line for the user to type.
func (d *Desk) Question() string { return fmt.Sprintf("Is there %s in %s?", d.x.Word(), d.x.City()) }

// Assistant is a reply of the model, sent back as it came.
func Assistant(reply mock.Reply) Want {
	return Want{reply.String(), func(m mock.Message) bool {
		return m.Role == "assistant" && m.Content == reply.Content && slices.Equal(m.ToolCalls, reply.ToolCalls)
	}}
}

// Result is the tool message for a call. It holds each of the parts, in any
// order and any case.
func Result(call mock.Call, parts ...string) Want {
	text := "any text"
	if len(parts) > 0 {
		text = "a text with " + quote(strings.Join(parts, ", "))
	}
	return Want{fmt.Sprintf("tool: [answers %s] %s", call.ID, text), func(m mock.Message) bool {
		lacks := func(part string) bool { return !strings.Contains(strings.ToLower(m.Content), strings.ToLower(part)) }
		return m.Role == "tool" && m.ToolCallID == call.ID && !slices.ContainsFunc(parts, lacks)
	}}
}

// Call returns a tool call with an id that no program could guess. The
// arguments are names and values, in turn.
func (d *Desk) Call(tool string, arguments ...string) mock.Call {
	object := map[string]string{}
	for pair := range slices.Chunk(arguments, 2) {
		object[pair[0]] = pair[1]
	}
	text, err := json.Marshal(object)
	d.must(err)
	return mock.Call{ID: fmt.Sprintf("call_%04d", d.x.IntN(1e4)), Name: tool, Arguments: string(text)}
}

// Calls returns a reply that makes these calls.
func Calls(calls ...mock.Call) mock.Reply { return mock.Reply{ToolCalls: calls} }

// Request waits for the next request, and holds it until [Program.Reply]. If
// any messages are wanted, it must hold just those. The request is returned
// without its system messages, which a learner is free to add.
func (p *Program) Request(want ...Want) mock.Request {
	goal := fmt.Sprintf("send request %d", p.requests+1)
	e := p.await(goal)
	if e == nil {
		p.failEnded(goal)
	}
	request := p.admit(e)
	if len(want) > 0 {
		p.compare(request.Messages, want)
	}
	return request
}

// Sends waits for a request or the end of the program, for a test that allows
// both, and reports whether it was a request.
func (p *Program) Sends() bool {
	e := p.await("end, or send a request")
	if e != nil {
		p.admit(e)
	}
	return e != nil
}

// admit adds a request to the replay, and fails if no server would take it.
func (p *Program) admit(e *exchange) mock.Request {
	if e.problem != "" {
		p.Failf("%s", e.problem)
	}
	p.held = e
	p.requests++
	request := e.request
	request.Messages = slices.DeleteFunc(slices.Clone(request.Messages), func(m mock.Message) bool {
		return m.Role == "system" || m.Role == "developer"
	})
	p.Note(fmt.Sprint("request ", p.requests), "%s", cmp.Or(transcript(request.Messages), "(no messages)"))
	if request.Model != p.model && (request.Model != "" || request.Refusal == "" || strings.Contains(request.Refusal, "model")) {
		p.Mismatch("the model "+quote(p.model), "the model "+quote(request.Model), "The request's Model is not the value of OPENAI_MODEL.")
	}
	if request.Refusal != "" {
		p.Failf("The server refused request %d, as a real one would.\n\n%s", p.requests, term.Wrap(request.Refusal, 72))
	}
	return request
}

func (p *Program) compare(got []mock.Message, want []Want) {
	same := 0
	for same < len(got) && same < len(want) && want[same].fits(got[same]) {
		same++
	}
	wantText, gotText := "no more messages", "no more messages"
	if same < len(want) {
		wantText = want[same].text
	}
	if same < len(got) {
		gotText = got[same].String()
	}
	if same < len(want) || same < len(got) {
		p.Mismatch(wantText, gotText, fmt.Sprintf("Request %d goes wrong at message %d.", p.requests, same+1))
	}
}

// Fits reports whether m is the wanted message.
func (w Want) Fits(m mock.Message) bool { return w.fits(m) }

// callByCall gives each call of a message after the first a line of its own.
var callByCall = strings.NewReplacer("] [calls ", "]\n           [calls ").Replace

func transcript(messages []mock.Message) string {
	var lines []string
	for _, m := range messages {
		lines = append(lines, callByCall(m.String()))
	}
	return strings.Join(lines, "\n")
}

// Reply answers the request that is held.
func (p *Program) Reply(reply mock.Reply) {
	text := callByCall(reply.String())
	if reply.Cut {
		text += "\nbut only a part arrives, and then the connection breaks"
	}
	p.Note("reply", "%s", text)
	p.held.reply <- reply
}

// Stream answers with one chunk for each delta, which is JSON. With an empty
// finish reason, the model then goes silent.
func (p *Program) Stream(finishReason string, deltas ...string) {
	const chunk = `data: {"choices":[{"index":0,"delta":%s,"finish_reason":%s}]}` + "\n\n"
	reply := mock.Reply{Stall: finishReason == "", Headers: map[string]string{"Content-Type": "text/event-stream"}}
	for _, delta := range deltas {
		p.Note("chunk", "%s", delta)
		reply.Chunks = append(reply.Chunks, fmt.Sprintf(chunk, delta, "null"))
	}
	if reply.Stall {
		p.Note("", "and then the model goes silent")
	} else {
		reply.Chunks = append(reply.Chunks, fmt.Sprintf(chunk, "{}", quote(finishReason)), "data: [DONE]\n\n")
	}
	p.held.reply <- reply
}

// Answer ends a turn: it replies with a text, and waits for the program to print it.
func (p *Program) Answer() mock.Reply {
	words := p.x.Words(2)
	reply := mock.Reply{Content: fmt.Sprintf("Expect %s in %s, then %s.", words[0], p.x.City(), words[1])}
	p.Reply(reply)
	p.Prints(reply.Content)
	return reply
}

// HangsUp waits for the program to close the connection of the held request.
func (p *Program) HangsUp() {
	select {
	case <-p.held.closed:
	case <-time.After(patience):
		p.failStuck("close its connection to the model")
	}
}

// Offers fails unless the request offers the tool, with a description and with
// these arguments, each a required string.
func (p *Program) Offers(request mock.Request, name string, arguments ...string) {
	var names []string
	for _, tool := range request.Tools {
		names = append(names, tool.Name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		p.Mismatch("a tool named "+name, cmp.Or(strings.Join(names, ", "), "no tools"), fmt.Sprintf("Request %d does not offer %s.", p.requests, name))
	}
	tool := request.Tools[i]
	if strings.TrimSpace(tool.Description) == "" {
		p.Failf("The tool %s has no description, so a model cannot tell when to call it.", name)
	}
	var schema struct {
		Properties map[string]struct{ Type string }
		Required   []string
	}
	_ = json.Unmarshal(tool.Parameters, &schema) // a part of the wrong type counts as missing
	for _, argument := range arguments {
		if schema.Properties[argument].Type != "string" || !slices.Contains(schema.Required, argument) {
			p.Mismatch(fmt.Sprintf("a string property %q, listed under \"required\"", argument), string(tool.Parameters),
				fmt.Sprintf("The schema of %s does not ask the model for %s.", name, argument))
		}
	}
}
