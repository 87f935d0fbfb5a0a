package mock

import "slices"

const (
	bytesPerToken  = 4
	tokensPerItem  = 4 // the framing of a message or a tool
	tokensPerImage = 85
)

func tokens(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }

func callBytes(calls []Call) int {
	n := 0
	for _, call := range calls {
		n += len(call.Name) + len(call.Arguments)
	}
	return n
}

// Tokens is what the message costs in a prompt: 4, plus one for every 4 bytes
// of its text and its calls' names and arguments, plus 85 for each image.
func (m Message) Tokens() int {
	return tokensPerItem + tokens(len(m.Content)+callBytes(m.ToolCalls)) + tokensPerImage*len(m.Images)
}

// Tokens is what offering the tool costs: 4, plus one for every 4 bytes of its
// name, description and schema.
func (t Tool) Tokens() int {
	return tokensPerItem + tokens(len(t.Name)+len(t.Description)+len(t.Parameters))
}

// PromptTokens is the size of the request: its messages, tools and response schema.
func (r Request) PromptTokens() int {
	n := tokens(len(r.ResponseSchema))
	for _, msg := range r.Messages {
		n += msg.Tokens()
	}
	for _, tool := range r.Tools {
		n += tool.Tokens()
	}
	return n
}

func (r Reply) completionTokens() int {
	return tokens(len(r.Reasoning) + len(r.Content) + callBytes(r.ToolCalls))
}

// limited cuts the reply off where a model would run out of tokens, which may
// be in the middle of a call's arguments.
func (r Reply) limited(maxTokens int) Reply {
	if maxTokens == 0 || r.completionTokens() <= maxTokens {
		return r
	}
	room := maxTokens * bytesPerToken
	take := func(s string) string {
		kept := prefix(s, room)
		room = max(room-len(s), 0)
		return kept
	}
	r.FinishReason = "length"
	r.Reasoning = take(r.Reasoning)
	r.Content = take(r.Content)
	r.ToolCalls = slices.Clone(r.ToolCalls)
	for i, call := range r.ToolCalls {
		if room <= len(call.Name) {
			r.ToolCalls = r.ToolCalls[:i]
			break
		}
		room -= len(call.Name)
		r.ToolCalls[i].Arguments = take(call.Arguments)
	}
	return r
}
