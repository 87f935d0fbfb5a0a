package convert

import (
	"fmt"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// SerializeMessages turns page messages into stored ones, as serializeMessages
// does in LangChain apps. A user's message becomes a human message, and the
// assistant's an AI message. Each keeps its id, and gets its content from
// JoinContent. A message that fails Validate is an error: that failure,
// wrapped or not.
func SerializeMessages(page []message.ChatMessage) ([]message.SerializedMessage, error) {
	stored := make([]message.SerializedMessage, len(page))
	for i, m := range page {
		if err := m.Validate(); err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, err)
		}
		stored[i] = message.SerializedMessage{ID: m.ID, Type: message.TypeHuman, Content: JoinContent(m.Content, m.Attachments)}
		if m.Role == message.RoleAssistant {
			stored[i].Type = message.TypeAI
		}
	}
	return stored, nil
}

// DeserializeMessages is the way back, as deserializeMessages is in LangChain
// apps. It gets text and attachments from SplitContent.
//
// It leaves out what a page must not be shown: system messages, tool messages,
// and messages with neither text nor attachments, such as an AI message that
// only calls tools. White space alone does not count as text. Calls and
// reasoning never reach the page.
func DeserializeMessages(stored []message.SerializedMessage) []message.ChatMessage {
	roles := map[message.Type]message.Role{message.TypeHuman: message.RoleUser, message.TypeAI: message.RoleAssistant}
	page := []message.ChatMessage{}
	for _, m := range stored {
		role, shown := roles[m.Type]
		text, attachments := SplitContent(m.Content)
		if shown && (strings.TrimSpace(text) != "" || len(attachments) > 0) {
			page = append(page, message.ChatMessage{ID: m.ID, Role: role, Content: text, Attachments: attachments})
		}
	}
	return page
}
