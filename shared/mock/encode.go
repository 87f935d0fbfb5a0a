package mock

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// completion is a whole reply, or one chunk of a stream.
type completion struct {
	ID      string     `json:"id"`
	Object  string     `json:"object"`
	Created int64      `json:"created"`
	Model   string     `json:"model"`
	Choices []choice   `json:"choices"`
	Usage   *Usage     `json:"usage,omitempty"`
	Groq    *groqExtra `json:"x_groq,omitempty"`
}

type groqExtra struct {
	Usage Usage `json:"usage"`
}

type choice struct {
	Index        int           `json:"index"`
	Message      *replyMessage `json:"message,omitempty"`
	Delta        *replyMessage `json:"delta,omitempty"`
	FinishReason *string       `json:"finish_reason"`
}

type replyMessage struct {
	Role             string          `json:"role,omitempty"`
	Content          json.RawMessage `json:"content,omitempty"`
	ReasoningContent string          `json:"reasoning_content,omitempty"`
	Reasoning        string          `json:"reasoning,omitempty"`
	ToolCalls        []replyCall     `json:"tool_calls,omitempty"`
}

type replyCall struct {
	Index    *int    `json:"index,omitempty"`
	ID       *string `json:"id,omitempty"`
	Type     string  `json:"type,omitempty"`
	Function struct {
		Name      string          `json:"name,omitempty"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	Extra struct {
		Google struct {
			Signature string `json:"thought_signature"`
		} `json:"google"`
	} `json:"extra_content,omitzero"`
}

type replyPart struct {
	Type     string      `json:"type"`
	Text     string      `json:"text,omitempty"`
	Thinking []replyPart `json:"thinking,omitempty"`
}

// created is a fixed time, so that the same request gets the same bytes.
const created = 1767225600

// encoder writes one reply in one dialect.
type encoder struct {
	dialect
	req   Request
	reply Reply
	id    string
	total Usage
}

func newEncoder(d dialect, req Request, reply Reply) encoder {
	if d.reasoning == reasoningHidden {
		reply.Reasoning = ""
	}
	reply = reply.limited(req.MaxTokens)
	if !d.noIDs {
		reply.ToolCalls = withIDs(reply.ToolCalls, req.Messages, cmp.Or(d.idFormat, "call_%d"))
	}
	if len(reply.ToolCalls) > 0 && !d.stopWithCalls {
		reply.FinishReason = cmp.Or(reply.FinishReason, "tool_calls")
	}
	reply.FinishReason = cmp.Or(reply.FinishReason, "stop")

	total := Usage{PromptTokens: req.PromptTokens(), CompletionTokens: reply.completionTokens()}
	if reply.Usage != nil {
		total = *reply.Usage
	}
	total.TotalTokens = cmp.Or(total.TotalTokens, total.PromptTokens+total.CompletionTokens)

	if d.reasoning == reasoningThinkTags && reply.Reasoning != "" {
		reply.Content, reply.Reasoning = "<think>"+reply.Reasoning+"</think>\n\n"+reply.Content, ""
	}
	return encoder{dialect: d, req: req, reply: reply, total: total, id: fmt.Sprintf("chatcmpl-%08x", hash(req.Raw))}
}

func (e encoder) completion(object string, choices ...choice) completion {
	return completion{ID: e.id, Object: object, Created: created, Model: e.req.Model, Choices: append([]choice{}, choices...)}
}

func (e encoder) whole() []byte {
	msg := e.thought(e.reply.Reasoning, e.reply.Content)
	msg.Role = roleAssistant
	for i := range e.reply.ToolCalls {
		msg.ToolCalls = append(msg.ToolCalls, e.call(i))
	}
	if msg.Content == nil {
		msg.Content = marshal(e.reply.Content)
		if e.reply.Content == "" && len(msg.ToolCalls) > 0 && !e.swapsEmpties {
			msg.Content = json.RawMessage("null")
		}
	}
	body := e.completion("chat.completion", choice{Message: &msg, FinishReason: &e.reply.FinishReason})
	body.Usage = &e.total
	if e.blankLines {
		return append([]byte("\n\n"), marshal(body)...)
	}
	return marshal(body)
}

// thought puts reasoning where the dialect keeps it. Only as content parts does
// it need the text that goes with it.
func (e encoder) thought(reasoning, text string) replyMessage {
	switch {
	case reasoning == "":
		return replyMessage{}
	case e.reasoning == reasoningContentKey:
		return replyMessage{ReasoningContent: reasoning}
	case e.reasoning == reasoningKey:
		return replyMessage{Reasoning: reasoning}
	}
	parts := []replyPart{{Type: "thinking", Thinking: []replyPart{{Type: "text", Text: reasoning}}}}
	if text != "" {
		parts = append(parts, replyPart{Type: "text", Text: text})
	}
	return replyMessage{Content: marshal(parts)}
}

// call is the reply's call i in one piece.
func (e encoder) call(i int) replyCall {
	call := e.reply.ToolCalls[i]
	out := replyCall{ID: &call.ID, Type: "function"}
	out.Function.Name = call.Name
	out.Function.Arguments = marshal(call.Arguments)
	if call.Arguments == "{}" && e.noArguments != "" {
		out.Function.Arguments = json.RawMessage(e.noArguments)
	}
	if e.signsCalls {
		out.Extra.Google.Signature = call.Signature
		if i == 0 && call.Signature == "" {
			out.Extra.Google.Signature = fmt.Sprintf("c2ln%08x", hash(slices.Concat([]byte(e.id), []byte(call.Name))))
		}
	}
	return out
}

// marshal encodes values of this package's own making, which cannot fail.
func marshal[T any](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
