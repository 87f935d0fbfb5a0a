package window

import "example.com/agent-workbook/lessons/01-message-types/solution/message"

// Shorten returns text as it is if it has at most size bytes. Otherwise it
// returns the start of text, Gap and the end of text, in at most size bytes. The
// start and the end each get half of the room beside Gap, rounded down, less the
// bytes of any character that the cut would split. size is at least len(Gap).
func Shorten(text string, size int) string {
	// TODO: cut the middle out of a text that is too long. Package strings can help.
	return text
}

// ShortenResults returns a copy of messages in which no tool message costs more
// than limit Tokens, which is at least MinResult. In one that did, the content
// becomes its text alone, put through Shorten with all the bytes that limit
// allows. Its other fields, and all other messages, stay as they are.
func ShortenResults(messages []message.BaseMessage, limit int) []message.BaseMessage {
	// TODO: shorten each tool message that is over the limit, in a copy.
	return messages
}
