package mock

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// schemaKey finds a JSON schema in prose, even one that was indented or quoted.
var schemaKey = regexp.MustCompile(`"properties\\?"\s*:|"type\\?"\s*:\s*\\?"object`)

// withoutReminders drops each reminder, and the reply that it sent back. What is
// left is the question that the forecaster has still to answer.
//
// Its place alone does not make a message a reminder: after a turn that failed,
// a real question follows a bad reply too.
func withoutReminders(req Request, answer *Tool) []Message {
	// A dialect that ignores response_format leaves it only in Raw.
	if answer == nil && req.ResponseFormat == "" && !bytes.Contains(req.Raw, []byte(`"response_format"`)) {
		return req.Messages
	}
	kept := make([]Message, 0, len(req.Messages))
	for _, msg := range req.Messages {
		reply := last(kept)
		if msg.Role == roleUser && reply.Role == roleAssistant && len(reply.ToolCalls) == 0 && reminds(msg.Content, req, answer) {
			kept = kept[:len(kept)-1]
		} else {
			kept = append(kept, msg)
		}
	}
	return kept
}

// reminds reports whether text holds the answer's schema or asks for its tool.
func reminds(text string, req Request, answer *Tool) bool {
	if answer == nil {
		return holdsSchema(text, req.ResponseSchema)
	}
	// A tool may be named with an everyday word, such as Weather.
	asksForTool := strings.Contains(text, answer.Name) && (answer.Name == answerTool || strings.Contains(strings.ToLower(text), "call"))
	return asksForTool || holdsSchema(text, answer.Parameters)
}

// holdsSchema goes by the names of the properties, since a request's strict
// schema is not the one that a reminder quotes, byte for byte.
func holdsSchema(text string, raw json.RawMessage) bool {
	if !schemaKey.MatchString(text) {
		return false
	}
	var wanted schema
	_ = json.Unmarshal(raw, &wanted) // under json_object there is none, and any schema will do
	for name := range asSchema(wanted["properties"]) {
		if !strings.Contains(text, name) {
			return false
		}
	}
	return true
}
