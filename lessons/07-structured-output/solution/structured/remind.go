package structured

import "example.com/agent-workbook/lessons/01-message-types/solution/message"

// reminderID tells a reminder from what a user typed. It is not UTF-8, so no
// message that came from JSON can have it, and no server is sent an id.
const reminderID = "\xffreminder"

// Remind returns a copy of a request's messages with a reminder after each reply
// that was refused as plain text: an AI message without calls that is the last
// message, or that another AI message follows. text words the reminder.
//
// Such a reply has no call that a tool message could answer, and many servers
// want the user to speak between two replies. So a reminder is a human message.
// It exists only in requests: in a thread it would pass for the user's words.
func Remind(messages []message.BaseMessage, text func(reply message.AIMessage) string) []message.BaseMessage {
	reminded := make([]message.BaseMessage, 0, len(messages)+1)
	for i, m := range messages {
		reminded = append(reminded, m)
		reply, ok := m.(message.AIMessage)
		if ok && len(reply.ToolCalls) == 0 && (i == len(messages)-1 || messages[i+1].Type() == message.TypeAI) {
			reminded = append(reminded, message.Human(text(reply)).WithID(reminderID))
		}
	}
	return reminded
}

// IsReminder reports whether Remind made m. A reminder begins no turn.
func IsReminder(m message.BaseMessage) bool { return m.MessageID() == reminderID }
