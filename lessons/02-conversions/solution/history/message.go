package history

import (
	"cmp"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

var speakers = map[string]message.Type{
	"human": message.TypeHuman, "user": message.TypeHuman,
	"ai": message.TypeAI, "assistant": message.TypeAI,
	"system": message.TypeSystem, "developer": message.TypeSystem,
	"tool": message.TypeTool,
}

func (r *reader) message(v value) message.SerializedMessage {
	o, wrapperType := r.unwrap(v)
	m := message.SerializedMessage{
		ID:   r.id(o.get("id"), `"id"`),
		Type: r.speaker(v, wrapperType, o.get("type"), o.get("role")),
		Name: r.text(o.get("name"), `"name"`),
	}
	extra := r.object(o.get("additional_kwargs"), `"additional_kwargs"`)
	m.ToolCalls = r.calls(o, extra)
	r.content(&m, o, extra)

	if _, has := o["content"]; !has && !o.get("content_blocks").present() && len(m.ToolCalls) == 0 && silent(m.Content) {
		r.fail(v, `the message has no "content"`)
	}
	if m.Type != message.TypeAI && len(m.ToolCalls) > 0 {
		r.fail(v, "only an AI message can call tools, and this is a %s message", m.Type)
	}
	if m.Type != message.TypeAI && m.Reasoning != "" {
		r.fail(v, "only an AI message can have reasoning, and this is a %s message", m.Type)
	}
	if answers := o.get("tool_call_id"); m.Type != message.TypeTool && r.id(answers, `"tool_call_id"`) != "" {
		r.fail(answers, `the message is ambiguous: it has a "tool_call_id", but is a %s message`, m.Type)
	}
	switch m.Type {
	case message.TypeAI:
		r.replyDetails(&m, o, extra)
	case message.TypeTool:
		r.resultDetails(&m, o, v)
	}
	return m
}

// unwrap returns a message's fields. LangChain puts them inside a wrapper,
// which then names the type.
func (r *reader) unwrap(v value) (fields object, wrapperType value) {
	if !v.present() {
		r.fail(v, "a message must be an object, not null")
	}
	o := r.object(v, "a message")
	switch inner := o.get("kwargs", "data"); {
	case o.get("lc").present():
		for name := range r.items(o.get("id"), `LangChain's "id"`) {
			wrapperType = name // the path of a class, which ends in its name
		}
		return r.object(inner, `"kwargs"`), wrapperType
	case !inner.is('{'):
	case !o.get("content").present() && !o.get("role").present():
		return r.object(inner, `"data"`), o.get("type")
	case r.object(inner, `"data"`).get("content").present():
		r.fail(inner, `the message is ambiguous: it has fields both beside "data" and inside it`)
	}
	return o, value{}
}

// speaker returns the one type that all the labels name.
func (r *reader) speaker(in value, labels ...value) message.Type {
	var found message.Type
	var first string
	for _, label := range labels {
		written := r.text(label, "a role or type")
		// LangChain's class names, such as AIMessageChunk, hold the type too.
		name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(written)), "chunk"), "message")
		t, known := speakers[name]
		switch {
		case name == "" || name == "chat" || name == "generic": // these leave it to the role
		case !known:
			r.fail(label, "unknown role or type %.40q: use user, assistant, system or tool (or human, ai)", written)
		case found != "" && t != found:
			r.fail(label, "the message is ambiguous: it is marked both %q and %q", first, written)
		default:
			found, first = t, written
		}
	}
	if found == "" {
		r.fail(in, `found no "role" or "type" that says who spoke, and no list of "messages"`)
	}
	return found
}

func (r *reader) replyDetails(m *message.SerializedMessage, o, extra object) {
	metadata := r.object(o.get("response_metadata"), `"response_metadata"`)
	usage := r.object(o.get("usage", "usage_metadata"), "the usage")
	read := r.object(usage.get("prompt_tokens_details", "input_token_details"), "the details of the usage")
	written := r.object(usage.get("completion_tokens_details", "output_token_details"), "the details of the usage")
	m.Usage = message.Usage{
		PromptTokens:     r.count(usage.get("prompt_tokens", "input_tokens")),
		CompletionTokens: r.count(usage.get("completion_tokens", "output_tokens")),
		TotalTokens:      r.count(usage.get("total_tokens")),
		CachedTokens:     cmp.Or(r.count(usage.get("cached_tokens")), r.count(read.get("cached_tokens", "cache_read"))),
		ReasoningTokens:  cmp.Or(r.count(usage.get("reasoning_tokens")), r.count(written.get("reasoning_tokens", "reasoning"))),
	}
	m.FinishReason = cmp.Or(r.text(o.get("finish_reason"), `"finish_reason"`), r.text(metadata.get("finish_reason"), `"finish_reason"`))
	m.Reasoning = cmp.Or(
		r.thought(o.get("reasoning", "reasoning_content", "thinking"), thoughtDepth),
		r.thought(extra.get("reasoning_content", "reasoning"), thoughtDepth),
		m.Reasoning) // from the parts
	m.Opaque = r.opaque(o.get("opaque"))
}

func (r *reader) resultDetails(m *message.SerializedMessage, o object, in value) {
	if m.ToolCallID = r.id(o.get("tool_call_id"), `"tool_call_id"`); m.ToolCallID == "" {
		r.fail(in, `a tool message needs a "tool_call_id", to say which call it answers`)
	}
	flag := o.get("is_error")
	if flag.present() && !flag.is('t') && !flag.is('f') {
		r.fail(flag, `"is_error" must be true or false, not %.40s`, flag.raw)
	}
	m.IsError = flag.is('t') || strings.EqualFold(r.text(o.get("status"), `"status"`), "error")
}

func (r *reader) calls(o, extra object) []message.ToolCall {
	for _, old := range []value{o.get("function_call"), extra.get("function_call")} {
		if old.present() && !o.get("tool_calls").present() {
			r.fail(old, `"function_call" is an old form that has no call id: write it under "tool_calls"`)
		}
	}
	var calls []message.ToolCall
	add := func(from object, key string) {
		for v := range r.items(from.get(key), key) {
			calls = append(calls, r.call(v))
		}
	}
	add(o, "tool_calls")
	add(o, "invalid_tool_calls")
	if len(calls) == 0 { // older LangChain kept only the provider's copy
		add(extra, "tool_calls")
	}
	return calls
}

func (r *reader) call(v value) message.ToolCall {
	o := r.object(v, "a tool call")
	function := o
	if inner := o.get("function"); inner.present() {
		function = r.object(inner, `"function"`)
	}
	name := r.text(function.get("name"), "the name of a tool")
	if !function.get("name").present() { // an empty one is what some model wrote, and stays
		r.fail(v, `a tool call needs a "name"`)
	}
	args := function.get("args", "arguments", "input", "parameters")
	arguments := string(args.raw)
	if args.is('"') {
		arguments = r.text(args, "the arguments")
	}
	call := message.NewToolCall(r.id(o.get("id"), "the id of a call"), name, arguments)
	call.InvalidArgs = cmp.Or(call.InvalidArgs, r.text(o.get("invalid_args"), `"invalid_args"`))
	call.Opaque = r.opaque(o.get("opaque"))
	return call
}
