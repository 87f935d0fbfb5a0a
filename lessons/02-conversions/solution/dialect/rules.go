package dialect

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/agent-workbook/shared/fault"
)

// MaxRequests is the most requests that one reply should take.
const MaxRequests = 3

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
	refusesForcedCall // tool_choice "required": most models while they think
	refusesNoCall     // tool_choice "none"
	refusesSchema     // in response_format: DeepSeek
	refusesFormat     // any response_format
	needsNoEffort     // beside tools: OpenAI's newer models, under a name that we do not know
)

// Server is a model server. A URL does not say which provider is behind it, so a
// Server learns its rules from its refusals. It is safe for several goroutines.
type Server struct {
	BaseURL string
	learnt  atomic.Uint32
}

// Outgoing is a request that has been fitted to a server.
type Outgoing struct {
	Body []byte

	server  *Server
	request Request
	rules   rule
}

// Prepare fits request to the rules that s is known to have.
func (s *Server) Prepare(request Request) (*Outgoing, error) {
	out := &Outgoing{server: s, request: request, rules: rule(s.learnt.Load())}
	var err error
	out.Body, err = out.fit(out.rules).JSON()
	return out, err
}

// Adapt reports whether a refusal names a rule that the request can be made to
// keep. If so it changes Body, and the server keeps that rule from then on.
func (out *Outgoing) Adapt(refusal fault.Failure) bool {
	if refusal.ErrorKind() != "bad_request" {
		return false
	}
	rules := out.rules | out.ruleBehind(strings.ToLower(refusal.Code+" "+refusal.Type+" "+refusal.Message))
	body, err := out.fit(rules).JSON()
	if err != nil || bytes.Equal(body, out.Body) {
		return false
	}
	out.Body, out.rules = body, rules
	out.server.learnt.Or(uint32(rules))
	return true
}

// ruleBehind returns the rule that a server complains of, or none.
func (out *Outgoing) ruleBehind(said string) rule {
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
	}
	// A server may name a setting only because it quotes the request.
	names := func(setting string) bool { return mentions(setting) && !mentions(`"`+setting+`":`, `'`+setting+`': '`) }
	forcing := names("tool_choice") || mentions("tool choice", "toolchoice")
	switch {
	case mentions("thought_signature", "thought signature"):
		return out.nextOf(needsSignature, checksSignature)
	case mentions("reasoning_content") && mentions("passed back", "missing", "required"):
		return needsReasoning
	case mentions("reasoning_content", "reasoning_details"):
		return refusesReasoning
	case mentions("invalid_function_call", "length of 9", "invalid_request_message_order", "after role 'tool'"):
		return needsShortIDs | needsBridge
	case mentions("].id': string too long"):
		return needsShortIDs
	case names("reasoning_effort") && mentions("'none'", `"none"`):
		return needsNoEffort
	case forcing && out.request.ToolChoice == "none":
		return refusesNoCall
	case forcing:
		return refusesForcedCall
	case mentions("response mime type", "json mode cannot"): // beside tools: Gemini, Groq
		return refusesFormat
	case (names("response_format") || names("json_schema") || mentions("response format")) && !mentions("invalid schema"):
		return out.nextOf(refusesSchema, refusesFormat)
	case !mentions("instead", "unsupported", "not supported", "not permitted", "unknown", "unrecogni"):
		return 0
	case mentions("max_completion_tokens"):
		return refusesMaxTokens
	case mentions("stream_options"):
		return refusesStreamOptions
	}
	return 0
}

// nextOf returns first, or second if the request kept first and was still refused.
func (out *Outgoing) nextOf(first, second rule) rule {
	if out.rules&first != 0 {
		return second
	}
	return first
}
