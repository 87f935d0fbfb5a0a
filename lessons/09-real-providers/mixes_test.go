package main

import (
	"fmt"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/09-real-providers/solution/wirecase"
	"example.com/agent-workbook/shared/mock"
)

// Each of wirecase's files shows one fault. Servers mix them, and so do these.

const (
	weather = "get_weather_for_location"
	place   = "get_user_location"
	done    = "data: [DONE]\n\n"
	role    = `data: {"choices":[{"delta":{"role":"assistant","content":""}}]}` + "\n\n"
	oslo    = `{"city":"Oslo"}`
	lima    = `{"city":"Lima"}`
)

func data(payload string) string { return "data: " + payload + "\n\n" }
func delta(fields string) string { return data(`{"choices":[{"delta":{` + fields + `}}]}`) }
func text(s string) string       { return delta(fmt.Sprintf(`"content":%q`, s)) }
func finish(why string) string   { return data(`{"choices":[{"finish_reason":"` + why + `"}]}`) }

// fragment is a piece of a call. Its labels are JSON fields, each with a comma after it.
func fragment(labels, name, arguments string) string {
	return delta(fmt.Sprintf(`"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]`, labels, name, arguments))
}

func usage(prompt, completion int) string {
	return fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`, prompt, completion, prompt+completion)
}

func streamed(chunks ...string) mock.Reply {
	return mock.Reply{Status: 200, Headers: map[string]string{"Content-Type": "text/event-stream"}, Chunks: chunks}
}

func dropped(chunks ...string) mock.Reply {
	reply := streamed(chunks...)
	reply.Cut = true
	return reply
}

func plain(status int, body string, header ...string) mock.Reply {
	headers := map[string]string{"Content-Type": "application/json"}
	if header != nil {
		headers[header[0]] = header[1]
	}
	return mock.Reply{Status: status, Headers: headers, Chunks: []string{body}}
}

func whole(fields, why string) mock.Reply {
	return plain(200, `{"choices":[{"message":{`+fields+`},"finish_reason":`+why+`}]}`)
}

func call(id, name, arguments string) mock.Call {
	return mock.Call{ID: id, Name: name, Arguments: arguments}
}

func calls(list ...mock.Call) wirecase.Want { return wirecase.Want{Requests: 1, ToolCalls: list} }

func says(content, reasoning string) wirecase.Want {
	return wirecase.Want{Requests: 1, Content: content, Reasoning: reasoning}
}

func fails(kind string, requests int) wirecase.Want {
	return wirecase.Want{Requests: requests, Error: kind}
}

func recovers(requests int) wirecase.Want { return wirecase.Want{Requests: requests, Content: "Fine."} }

func mix(t *testing.T, name string, want wirecase.Want, replies ...mock.Reply) {
	t.Helper()
	replay(t, wirecase.Case{Name: name, Want: want, Replies: replies})
}

var fine = streamed(text("Fine."), finish("stop"), done)

func TestMixedFragments(t *testing.T) {
	two, unnamed := calls(call("a", weather, oslo), call("b", weather, lima)), calls(call("", weather, oslo), call("", weather, lima))
	mix(t, "interleaved by id under one index", two, streamed(
		fragment(`"index":0,"id":"a",`, weather, `{"city":`), fragment(`"index":0,"id":"b",`, weather, `{"city":`),
		fragment(`"index":0,"id":"a",`, weather, `"Oslo"`), fragment(`"index":0,`, "", `}`), fragment(`"id":"b",`, "", `"Lima"}`), done))
	mix(t, "falling indexes, then no label", two, streamed(
		fragment(`"index":900000000,"id":"a",`, weather, `{"city":`), fragment(`"index":-1,"id":"b",`, weather, `{"city":`),
		fragment(``, "", `"Lima"}`), fragment(`"index":900000000,`, "", `"Oslo"}`), finish("stop")))
	mix(t, "no labels at all", unnamed, streamed(
		fragment(``, weather, `{"ci`), fragment(`"id":"","index":null,`, "", `ty":"Oslo"}`), fragment(`"id":null,`, weather, lima), done))
	mix(t, "no ids, names repeated", unnamed, streamed(
		fragment(`"index":1,`, weather, `{"city":`), fragment(`"index":2,`, weather, `{"city":`),
		fragment(`"index":1,`, weather, `"Oslo"}`), fragment(`"index":2,`, weather, `"Lima"}`), done))
	mix(t, "an id under a new index each time", calls(call("a", weather, oslo)), streamed(
		fragment(`"index":0,"id":"a",`, weather, `{"city"`), fragment(`"index":1,"id":"a",`, "", `:"Os`), fragment(`"index":1,`, "", `lo"}`), done))
	mix(t, "one id on two calls, repeated in each fragment", calls(call("a", weather, oslo), call("", weather, lima)), streamed(
		fragment(`"index":0,"id":"a",`, weather, `{"city":`), fragment(`"index":1,"id":"a",`, weather, `{"city":`),
		fragment(`"index":1,"id":"a",`, weather, `"Li`), fragment(`"index":0,"id":"a",`, "", `"Oslo"}`), fragment(`"index":1,`, "", `ma"}`), done))
	mix(t, "arguments encoded twice, in pieces", calls(call("a", weather, oslo)), streamed(
		fragment(`"id":"a",`, weather, `"{\"city\":`), fragment(``, "", `\"Oslo\"}"`), done))
	mix(t, "a string that holds no object", calls(call("a", weather, `"[1]"`)), streamed(fragment(`"id":"a",`, weather, `"[1]"`), done))
	mix(t, "the name comes late", calls(call("a", weather, oslo)), streamed(
		delta(`"tool_calls":[{"index":0,"id":"a"}]`), fragment(`"index":0,`, "", oslo), fragment(`"index":0,`, weather, ""), done))
	mix(t, "bare indexes set the order, and make no call", unnamed, streamed(
		fragment(`"index":5,`, "", ""), fragment(`"index":6,`, weather, lima), fragment(`"index":5,`, weather, oslo), fragment(`"index":7,`, "", ""), done))
	mix(t, "a call that never gets a name", calls(call("a", "", oslo)), streamed(fragment(`"id":"a",`, "", oslo), done))
	mix(t, "a late id opens a call", calls(call("", place, `{}`), call("b", weather, lima)), streamed(
		fragment(`"index":0,`, place, ""), fragment(`"index":0,"id":"b",`, weather, ""), fragment(`"index":0,`, "", lima), done))
	mix(t, "objects and nulls in one chunk", calls(call("", weather, oslo), call("", place, `{}`), call("", place, `{}`)), streamed(
		delta(`"tool_calls":[{"function":{"name":"`+weather+`","arguments":`+oslo+`}},{"function":{"name":"`+place+`","arguments":null}}]`),
		fragment(``, place, "null"), delta(`"tool_calls":null,"content":null`), finish("stop")))
	mix(t, "null arguments before the real ones", calls(call("a", weather, oslo)), streamed(
		delta(`"tool_calls":[{"index":0,"id":"a","function":{"name":"`+weather+`","arguments":null}}]`),
		delta(`"tool_calls":[{"index":0,"id":null,"type":null,"function":null}]`), fragment(`"index":0,`, "", oslo), done))
	mix(t, "null as a piece of the arguments", calls(call("a", weather, `{"city":null}`)), streamed(
		fragment(`"id":"a",`, weather, `{"city":`), fragment(``, "", "null"), fragment(``, "", "}"), done))
	mix(t, "malformed arguments are left", calls(call("a", weather, `{"city":Oslo`)), streamed(fragment(`"id":"a",`, weather, `{"city":Oslo`), finish("tool_calls")))
	mix(t, "ids of any form are kept", calls(call("functions.get:0", place, `{}`), call(strings.Repeat("x", 64), weather, oslo)), streamed(
		fragment(`"id":"functions.get:0",`, place, ""), fragment(`"id":"`+strings.Repeat("x", 64)+`",`, weather, oslo), done))
	mix(t, "whole calls under one index", calls(call("", weather, oslo), call("", place, `{}`)), whole(
		`"content":null,"tool_calls":[{"index":0,"function":{"name":"`+weather+`","arguments":`+oslo+`}},{"index":0,"id":"","function":{"name":"`+place+`"}}]`, `"stop"`))
	mix(t, "a finish reason that promises calls", says("Hi", ""), streamed(delta(`"content":"Hi","tool_calls":[]`), finish("tool_calls")))
	mix(t, "a call after the finish reason", two, streamed(
		fragment(`"id":"a",`, weather, oslo), finish("tool_calls"), fragment(`"id":"b",`, weather, lima), finish("tool_calls"), done))
	mix(t, "a whole call at the token limit", fails("truncated", 1), streamed(fragment(`"id":"a",`, weather, oslo), finish("length"), done))
}

func TestMixedTextAndUsage(t *testing.T) {
	mix(t, "tags split anywhere", says("Hi <think>x</think> ", "hm"), streamed(
		text("<"), text("thi"), text("nk>\nh"), text("m</"), text("think"), text(">\n"), text(" Hi <think>x</think> "), done))
	mix(t, "a tag after text", says("Say <think>x</think>", ""), streamed(text("Say "), text("<think>x</think>"), done))
	mix(t, "almost a tag", says("<thinker> hi", ""), streamed(text("<think"), text("er> hi"), done))
	mix(t, "half a tag is all there is", says("<thi", ""), streamed(text("<thi"), done))
	// The model returns reasoning alone, but the agent will not store a message with no answer in it.
	mix(t, "a block alone", fails("empty", 1), whole(`"content":"<think>hm</think>\n"`, `"stop"`))
	mix(t, "an empty block alone", fails("empty", 1), streamed(text("<think>\n</think>\n"), done))
	mix(t, "reasoning alone", fails("empty", 1), streamed(delta(`"reasoning":"h"`), delta(`"reasoning_content":"m","reasoning":null`), finish("stop")))
	mix(t, "reasoning in both fields", says("Hi", "hm"), streamed(delta(`"reasoning":"hm","reasoning_content":"hm"`), text("Hi"), done))
	mix(t, "white space alone", fails("empty", 1), streamed(text(" \n"), done))
	mix(t, "white space around text", says(" \nHi\n", ""), streamed(text(" \n"), text("Hi\n"), done))
	mix(t, "content in parts", says("Hi there", "hm"), streamed(
		delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"Hi"}]`), text(" there"), done))
	mix(t, "text that sounds like an error", says(`{"error":"prompt is too long"} data: [DONE]`, ""), streamed(text(`{"error":"prompt is too long"} data: [DONE]`), done))
	counted := says("Hi!", "")
	counted.Usage = &message.Usage{PromptTokens: 9, CompletionTokens: 2, TotalTokens: 11}
	mix(t, "usage in every chunk, then null", counted, streamed(
		data(`{"choices":[{"delta":{"content":"Hi"}}],`+usage(9, 5)+`}`), data(`{"choices":[{"delta":{"content":"!"}}],`+usage(9, 2)+`}`),
		data(`{"choices":[{"delta":null,"finish_reason":"stop"}],"usage":null,"error":null}`), done))
	mix(t, "usage after the finish, then a cut", counted, dropped(text("Hi!"), finish("stop"), data(`{"choices":null,`+usage(9, 2)+`}`)))
	mix(t, "usage in Groq's place", counted, streamed(text("Hi!"), data(`{"x_groq":{`+usage(9, 2)+`}}`), done))
}

func TestMixedEndings(t *testing.T) {
	hi := says("Hi", "")
	mix(t, "cut inside the usage", hi, dropped(text("Hi"), finish("stop"), `data: {"choices":[],"usa`))
	mix(t, "a clean end inside the usage", hi, streamed(text("Hi"), finish("stop"), `data: {"choices":[],"usa`))
	mix(t, "no newline after done", hi, streamed(text("Hi"), "data:[DONE]"))
	mix(t, "a cut straight after done", hi, dropped(text("Hi"), "data: [DONE]"))
	mix(t, "a cut straight after the finish", hi, dropped(text("Hi"), strings.TrimSpace(finish("stop"))))
	mix(t, "rubbish after done", hi, streamed(text("Hi"), done, data("oops")))
	mix(t, "every kind of line", hi, streamed("\ufeff: hello\r\n\r\nretry: 5\nid: 1\nevent: message\n", "data:\n\n", "data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"Hi\"}}]}\r\n\r\n", done))
	mix(t, "no blank lines", hi, streamed(strings.ReplaceAll(text("H")+text("i")+done, "\n\n", "\n")))
	mix(t, "a stream labelled as JSON", hi, plain(200, text("Hi")+done))
	mix(t, "JSON labelled as a stream", hi, streamed("\n\n", "{\n\"choices\":[{\"message\":{\"content\":\"Hi\"}}]\n}"))
	mix(t, "an empty finish reason", fails("truncated", 1), streamed(text("Hi"), finish("")))
	mix(t, "a clean end inside a chunk", fails("truncated", 1), streamed(text("Hi"), `data: {"choices":[{"del`), fine)
	mix(t, "a clean end inside the first chunk", recovers(2), streamed(`data: {"choices":[{"del`), fine)
	mix(t, "cuts before any output", recovers(3), dropped(": wait\n\n", role), streamed(role, delta(`"tool_calls":[],"reasoning":""`)), fine)
	mix(t, "only ever a role", fails("truncated", 3), streamed(role))
	mix(t, "only ever a comment", fails("truncated", 3), streamed(": wait\n\n"))
	mix(t, "a stream of no bytes", fails("truncated", 3), streamed(""))
	mix(t, "cut after reasoning", fails("truncated", 1), dropped(delta(`"reasoning":"hm"`)), fine)
	mix(t, "cut after half a tag", fails("truncated", 1), dropped(text("<thi")), fine)
	mix(t, "cut after an id", fails("truncated", 1), dropped(delta(`"tool_calls":[{"index":0,"id":"a"}]`)), fine)
	mix(t, "cut after an index", fails("truncated", 1), dropped(delta(`"tool_calls":[{"index":0,"type":"function"}]`)), fine)
	mix(t, "half a plain body", recovers(2), dropped(`{"choices":[{"message":{"content":"Hi`), fine)
	mix(t, "done and nothing else", fails("empty", 1), streamed(done), fine)
	mix(t, "a finish and nothing else", fails("empty", 1), dropped(role, finish("stop")), fine)
	mix(t, "a whole reply of nothing", fails("empty", 1), whole(`"content":null,"tool_calls":[]`, `"stop"`), fine)
	mix(t, "an empty object", fails("empty", 1), plain(200, `{}`), fine)
	mix(t, "the token limit, not streamed", fails("truncated", 1), whole(`"content":"Hi"`, `"length"`), fine)
	mix(t, "the token limit, then a stop", fails("truncated", 1), streamed(text("Hi"), finish("length"), finish("stop"), done), fine)
}

// Each error goes out in each shape: under its status, and inside a 200, before and after output.
func TestMixedErrors(t *testing.T) {
	for _, c := range []struct {
		status       int
		fields, kind string
		requests     int
	}{
		{429, `"message":"You exceeded your current quota: insufficient_quota"`, "rate_limit", 3},
		{429, `"message":"No.","type":"insufficient_quota"`, "quota", 1},
		{402, `"message":null`, "quota", 1},
		{403, `"message":"No.","type":7,"param":["a"]`, "auth", 1},
		{409, `"message":"No."`, "server", 3},
		{404, `"message":"No."`, "bad_request", 1},
		{500, `"message":"No.","type":"exceed_context_size_error"`, "context_length", 1},
		{429, `"message":"Prompt is too long","type":"insufficient_quota"`, "context_length", 1},
	} {
		name, want := fmt.Sprint(c.status, c.fields), fails(c.kind, c.requests)
		coded := fmt.Sprintf(`{"id":"x","choices":[],"error":{"code":%d,%s}}`, c.status, c.fields)
		mix(t, "nested "+name, want, plain(c.status, `{"error":{`+c.fields+`}}`))
		mix(t, "flat "+name, want, plain(c.status, `{"object":"error",`+c.fields+`}`))
		mix(t, "array in a 200 "+name, want, plain(200, "["+coded+"]"))
		mix(t, "before output "+name, want, streamed(": wait\n\n", role, "event: error\n", data(coded), done))
		mix(t, "after output "+name, fails(c.kind, 1), streamed(text("Hi"), data(coded), done))
	}
}

func TestOddErrors(t *testing.T) {
	overflow := fails("context_length", 1)
	mix(t, "overflow in plain text", overflow, plain(503, "over max_seq_len"))
	mix(t, "overflow as a string", overflow, plain(401, `{"error":"the maximum context length is 8"}`))
	mix(t, "overflow beside a string", overflow, plain(400, `{"error":"Bad Request","message":"prompt is too long"}`))
	mix(t, "overflow by code in a 200", overflow, plain(200, `{"error":{"code":"context_length_exceeded"}}`, "X-Should-Retry", "true"))
	mix(t, "overflow at the end of a long message", overflow, plain(400, `{"error":{"message":"`+strings.Repeat("blah ", 900)+`prompt is too long"}}`))
	mix(t, "overflow in a stream under 400", overflow, plain(400, data(`{"error":{"code":"context_length_exceeded","message":"No."}}`)))
	mix(t, "quota by code in a 200", fails("quota", 1), streamed(data(`{"error":{"code":"insufficient_quota"}}`)))
	mix(t, "quota by a flat code", fails("quota", 1), plain(403, `[{"code":"insufficient_quota"}]`))
	mix(t, "quota beside a string", fails("quota", 1), plain(429, `{"error":"No.","code":"insufficient_quota"}`))
	mix(t, "quota's name as the error", fails("rate_limit", 3), plain(429, `{"error":"insufficient_quota"}`))
	mix(t, "a status beats a code", fails("server", 3), plain(503, `{"error":{"code":401,"message":"No."}}`))
	mix(t, "a code out of range", fails("server", 3), plain(200, `{"error":{"code":1008,"message":"No."}}`))
	mix(t, "a string in a 200", fails("server", 3), plain(200, `{"error":"busy"}`))
	mix(t, "an empty error in a 200", fails("server", 3), plain(200, `{"error":{}}`))
	mix(t, "a flat error in a 200", fails("auth", 1), plain(200, `{"object":"error","message":"No.","type":"x","code":401}`))
	mix(t, "an error beside a whole reply", fails("auth", 1), plain(200, `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}],"error":{"code":401}}`))
	mix(t, "an error beside odd choices", fails("auth", 1), plain(200, `{"choices":"none","error":{"code":401}}`))
	mix(t, "an error beside the first text", fails("server", 1), streamed(data(`{"choices":[{"delta":{"content":"Hi"}}],"error":{"code":502}}`)), fine)
	mix(t, "an error after the finish", fails("server", 1), streamed(text("Hi"), finish("stop"), data(`{"error":"late"}`)))
	mix(t, "a finish reason of error", fails("server", 1), streamed(text("Hi"), finish("error"), done))
	mix(t, "an error as a bare line", fails("rate_limit", 1), streamed(text("Hi"), `{"error":{"code":429}}`+"\n"))
	mix(t, "a page under 200", fails("server", 3), plain(200, "<html>Sign in</html>"))
	mix(t, "a reply under 500", fails("server", 3), plain(500, `{"choices":[{"message":{"content":"Hi"}}]}`))
	mix(t, "no body", fails("auth", 1), plain(401, ""))
	mix(t, "half an error", fails("auth", 1), mock.Reply{Status: 401, Chunks: []string{`{"error":{"mess`}, Cut: true})
	mix(t, "told to retry", recovers(2), plain(400, "No.", "X-Should-Retry", "true"), fine)
	mix(t, "told not to", fails("server", 1), plain(503, "No.", "X-Should-Retry", "false"), fine)
	mix(t, "told to wait an hour", fails("rate_limit", 1), plain(429, "No.", "Retry-After-Ms", "3600000"), fine)
	mix(t, "three faults and no fourth request", fails("rate_limit", 3), plain(408, ""), dropped(role), plain(429, ""), fine)
	mix(t, "the last fault is the one told", fails("auth", 2), plain(529, ""), plain(401, ""), fine)
}

// A refusal that names a rule must not be sent again if the request never broke that rule.
func TestRefusalsWithNothingToAdapt(t *testing.T) {
	for _, said := range []string{
		"reasoning_content is missing", "property 'reasoning_content' is unsupported", "Function call is missing a thought_signature",
		"Expected last role User or Tool: invalid_request_message_order", "Unexpected role 'user' after role 'tool'",
		"Tool call id was x but must be a-z, A-Z, 0-9, with a length of 9", "Use 'max_completion_tokens' instead",
	} {
		mix(t, said, fails("bad_request", 1), plain(400, fmt.Sprintf(`{"error":{"message":%q}}`, said)))
	}
	mix(t, "a request that is echoed", fails("bad_request", 1), plain(422, `{"detail":[{"msg":"Field required","input":{"stream_options":{"include_usage":true}}}]}`))
	mix(t, "a refusal between two faults", fails("server", 3), plain(500, ""), plain(400, "stream_options: unknown field", "X-Should-Retry", "true"), plain(500, ""))
}
