package provider

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"errors"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
)

// rule is a set of demands that only some servers make.
type rule uint32

const (
	needsReasoning   rule = 1 << iota // beside every call: DeepSeek
	refusesReasoning                  // Groq
	needsSignature                    // on the first call of a message: Gemini
	checksSignature                   // and refuses one that another model made
	needsShortIDs                     // Mistral; OpenAI takes 40 characters
	needsBridge                       // between a tool message and the user's: Mistral
	refusesMaxTokens                  // and wants max_completion_tokens: OpenAI
	refusesStreamOptions
)

// ruleBehind returns the rule that a refusal complains of, or none. The request
// had kept the rules in kept.
func ruleBehind(e *Error, kept rule) rule {
	switch said := e.labels + " " + e.Message; {
	case e.Kind != BadRequest || e.Begun:
		return 0
	case mentions(said, "thought_signature", "thought signature"):
		if kept&needsSignature != 0 {
			return checksSignature
		}
		return needsSignature
	case mentions(said, "reasoning_content") && mentions(said, "passed back", "missing", "required"):
		return needsReasoning
	case mentions(said, "reasoning_content", "reasoning_details"):
		return refusesReasoning
	case mentions(said, "invalid_function_call", "length of 9", "invalid_request_message_order", "after role 'tool'"):
		return needsShortIDs | needsBridge
	case mentions(said, "].id': string too long"):
		return needsShortIDs
	case !mentions(said, "instead", "unsupported", "not supported", "not permitted", "unknown", "unrecogni"):
		return 0 // a server may name a setting only because it quotes the request
	case mentions(said, "max_completion_tokens"):
		return refusesMaxTokens
	case mentions(said, "stream_options"):
		return refusesStreamOptions
	}
	return 0
}

// outgoing is a request for one server, with the fields that go-openai lacks.
type outgoing struct {
	body   openai.ChatCompletionRequest
	extras map[int]extras // by the index of the message
}

type extras struct {
	details []json.RawMessage
	calls   map[int]json.RawMessage
}

// unsigned stands in for the signature of a call that this Gemini model did not make.
var unsigned = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

// prepare fits request to the server. It changes the wire messages only, which
// are its own: the history stays as it was written.
func prepare(config Config, request llm.Request, rules rule) (outgoing, error) {
	body, err := (&wire.Client{Model: config.Model}).NewRequest(request)
	if err != nil {
		return outgoing{}, err
	}
	out := outgoing{body: withSettings(body, config, rules), extras: map[int]extras{}}
	out.body.Messages = make([]openai.ChatCompletionMessage, 0, len(body.Messages))
	self := fingerprint(config)
	renamed := map[string]string{}
	for i, m := range body.Messages {
		if ai, ok := request.Messages[i].(message.AIMessage); ok {
			from := originOf(ai)
			own := from.From == self
			if own && from.ShortIDs {
				rules |= needsShortIDs | needsBridge
			}
			clear(renamed)
			for j, call := range m.ToolCalls {
				// Another provider's ids mean nothing here, so take the shape that all accept.
				if (rules&needsShortIDs != 0 || !own && from.From != "") && !shortID.MatchString(call.ID) {
					renamed[call.ID] = shorten(call.ID)
					m.ToolCalls[j].ID = renamed[call.ID]
				}
			}
			out.giveBack(&m, ai, from, own, rules)
		}
		m.ToolCallID = cmp.Or(renamed[m.ToolCallID], m.ToolCallID)
		if rules&needsBridge != 0 && m.Role == "user" && i > 0 && body.Messages[i-1].Role == "tool" {
			out.body.Messages = append(out.body.Messages, openai.ChatCompletionMessage{Role: "assistant", Content: "Noted."})
		}
		out.body.Messages = append(out.body.Messages, m)
	}
	return out, nil
}

// withSettings prefers max_tokens. A server that wants the newer name says so,
// while one that lacks it ignores it and writes without a limit.
func withSettings(body openai.ChatCompletionRequest, config Config, rules rule) openai.ChatCompletionRequest {
	if !config.NoStream && rules&refusesStreamOptions == 0 {
		body.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	older := body
	older.MaxTokens, older.MaxCompletionTokens = body.MaxCompletionTokens, 0 //nolint:staticcheck // deprecated at OpenAI, and all that others know
	if rules&refusesMaxTokens != 0 || errors.Is(openai.NewReasoningValidator().Validate(older), openai.ErrReasoningModelMaxTokensDeprecated) {
		return body
	}
	return older
}

// giveBack adds to m, the next message of out, what its server wants to see
// again: all that it sent itself in a form that it takes, and all that it demands.
func (out outgoing) giveBack(m *openai.ChatCompletionMessage, ai message.AIMessage, from origin, own bool, rules rule) {
	more := extras{calls: map[int]json.RawMessage{}}
	if own && rules&refusesReasoning == 0 {
		if more.details = from.Details; from.ReasoningContent {
			m.ReasoningContent = cmp.Or(ai.Reasoning, " ")
		}
	}
	if rules&(needsReasoning|refusesReasoning) == needsReasoning {
		m.ReasoningContent = cmp.Or(ai.Reasoning, " ") // go-openai would leave "" out
	}
	for j, call := range ai.ToolCalls {
		switch demanded := rules&needsSignature != 0; {
		case call.Opaque != nil && (own || demanded && rules&checksSignature == 0):
			more.calls[j] = call.Opaque
		case demanded && j == 0:
			more.calls[j] = unsigned
		}
	}
	if len(more.details)+len(more.calls) > 0 {
		out.extras[len(out.body.Messages)] = more
	}
}

// shorten gives the same nine characters each time, so that a server's cache of
// the prompt still matches.
func shorten(id string) string {
	sum := sha256.Sum256([]byte(id))
	return base32.StdEncoding.EncodeToString(sum[:])[:9]
}
