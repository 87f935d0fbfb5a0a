package window

import (
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Shorten returns text as it is if it has at most size bytes. Otherwise it
// returns the start of text, Gap and the end of text, in at most size bytes. The
// start and the end each get half of the room beside Gap, rounded down, less the
// bytes of any character that the cut would split. size is at least len(Gap).
func Shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	half := (size - len(Gap)) / 2
	start, end := text[:half], text[len(text)-half:]
	return strings.ToValidUTF8(start, "") + Gap + strings.ToValidUTF8(end, "")
}

// ShortenResults returns a copy of messages in which no tool message costs more
// than limit Tokens, which is at least MinResult. In one that did, the content
// becomes its text alone, put through Shorten with all the bytes that limit
// allows. Its other fields, and all other messages, stay as they are.
func ShortenResults(messages []message.BaseMessage, limit int) []message.BaseMessage {
	shortened := slices.Clone(messages)
	for i, m := range messages {
		if result, ok := m.(message.ToolMessage); ok && Tokens(m) > limit {
			result.Content = message.Text(Shorten(result.Text(), (limit-TokensPerItem)*BytesPerToken))
			shortened[i] = result
		}
	}
	return shortened
}
