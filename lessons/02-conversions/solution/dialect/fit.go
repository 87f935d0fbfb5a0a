package dialect

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"errors"
	"slices"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/plainjson"
)

// fit returns a copy of the request that keeps rules. The history stays as it
// was written.
func (out *Outgoing) fit(rules rule) Request {
	r := out.request
	r.Messages = out.fitMessages(rules)
	if rules&refusesStreamOptions != 0 {
		r.StreamOptions = nil
	}
	if rules&needsNoEffort != 0 && r.Tools != nil {
		r.ReasoningEffort = cmp.Or(r.ReasoningEffort, openai.ReasoningEffortNone)
	}
	switch {
	case r.ToolChoice == "none" && rules&refusesNoCall != 0:
		r.ToolChoice, r.Tools = nil, nil
	case r.ToolChoice != "none" && rules&refusesForcedCall != 0:
		r.ToolChoice = nil // lesson 07 reminds a model that then answers in text
	}
	if rules&(refusesSchema|refusesFormat) != 0 {
		r.askForJSONInWords(rules)
	}
	// A server that wants max_completion_tokens says so, while one that lacks it
	// ignores it and writes without a limit. So the older name goes first.
	older := r
	older.MaxTokens, older.MaxCompletionTokens = r.MaxCompletionTokens, 0 //nolint:staticcheck // deprecated at OpenAI, and all that others know
	if r.MaxCompletionTokens == 0 || rules&refusesMaxTokens != 0 || errors.Is(Validate(older.ChatCompletionRequest), openai.ErrReasoningModelMaxTokensDeprecated) {
		return r
	}
	return older
}

// askForJSONInWords moves the schema from response_format to the system prompt.
func (r *Request) askForJSONInWords(rules rule) {
	format := r.ResponseFormat
	if format == nil || format.JSONSchema == nil {
		return
	}
	r.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	if rules&refusesFormat != 0 {
		r.ResponseFormat = nil
	}
	schema, _ := plainjson.Marshal(format.JSONSchema.Schema) // the request has been encoded once already
	instruction := "Give your final answer as only a JSON object that fits this schema: " + string(schema)
	if len(r.Messages) > 0 && r.Messages[0].Role == "system" {
		if prompt, ok := r.Messages[0].Content.(string); ok { // some servers take only one system message
			r.Messages[0].Content = prompt + "\n\n" + instruction
			return
		}
	}
	r.Messages = slices.Insert(r.Messages, 0, Message{Role: "system", Content: instruction})
}

func (out *Outgoing) fitMessages(rules rule) []Message {
	self := out.fingerprint()
	renamed := map[string]string{}
	fitted := make([]Message, 0, len(out.request.Messages))
	for i, m := range out.request.Messages {
		if m.Role == "assistant" {
			var ai message.AIMessage
			if len(out.request.History) == len(out.request.Messages) {
				ai, _ = out.request.History[i].(message.AIMessage)
			}
			from := originOf(ai)
			own := from.From == self
			if own && from.ShortIDs {
				rules |= needsShortIDs | needsBridge
			}
			clear(renamed)
			m.ToolCalls = slices.Clone(m.ToolCalls)
			for j, call := range m.ToolCalls {
				// Another provider's ids mean nothing here, so take the shape that all accept.
				if (rules&needsShortIDs != 0 || !own && from.From != "") && !shortID.MatchString(call.ID) {
					renamed[call.ID] = shorten(call.ID)
					m.ToolCalls[j].ID = renamed[call.ID]
				}
			}
			m.giveBack(ai, from, own, rules)
		}
		m.ToolCallID = cmp.Or(renamed[m.ToolCallID], m.ToolCallID)
		if rules&needsBridge != 0 && m.Role == "user" && i > 0 && out.request.Messages[i-1].Role == "tool" {
			fitted = append(fitted, Message{Role: "assistant", Content: "Noted."})
		}
		fitted = append(fitted, m)
	}
	return fitted
}

// unsigned stands in for the signature of a call that this Gemini model did not make.
var unsigned = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

// giveBack adds to m, which was made from ai, what its server wants to see again:
// all that it sent itself in a form that it takes, and all that it demands.
func (m *Message) giveBack(ai message.AIMessage, from origin, own bool, rules rule) {
	if rules&refusesReasoning == 0 {
		if own {
			m.ReasoningDetails = from.Details
		}
		if own && from.ReasoningContent || rules&needsReasoning != 0 {
			m.ReasoningContent = cmp.Or(ai.Reasoning, m.ReasoningContent, " ") // "" would be left out
		}
	}
	demanded := rules&needsSignature != 0
	for j := range m.ToolCalls {
		signed := j < len(ai.ToolCalls) && ai.ToolCalls[j].Opaque != nil
		switch {
		case signed && (own || demanded && rules&checksSignature == 0):
			m.ToolCalls[j].Extra = ai.ToolCalls[j].Opaque
		case demanded && j == 0:
			m.ToolCalls[j].Extra = unsigned
		}
	}
}

// shorten gives the same nine characters each time, so that a server's cache of
// the prompt still matches.
func shorten(id string) string {
	sum := sha256.Sum256([]byte(id))
	return base32.StdEncoding.EncodeToString(sum[:])[:9]
}
