package window

import (
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
)

// Keep says what KeepLast keeps.
type Keep struct {
	Max     int                           // the most that the kept messages may count
	Count   func(message.BaseMessage) int // what one message counts; nil for its Total
	System  bool                          // keep the leading system messages, and count them first
	StartOn []message.Type                // what the kept tail may begin with; nil for anything
}

// KeepLast returns the longest tail of messages that keep allows, as LangChain's
// trim_messages does with the strategy "last". It knows nothing of calls: only
// StartOn stops it from parting one from its results.
func KeepLast(messages []message.BaseMessage, keep Keep) []message.BaseMessage {
	if keep.Count == nil {
		keep.Count = func(m message.BaseMessage) int { return Total([]message.BaseMessage{m}) }
	}
	room, prompt := keep.Max, 0
	for ; keep.System && prompt < len(messages) && messages[prompt].Type() == message.TypeSystem; prompt++ {
		room -= keep.Count(messages[prompt])
	}
	start := len(messages)
	for i := start - 1; i >= prompt; i-- {
		m := messages[i]
		if room -= keep.Count(m); room < 0 {
			break
		}
		if len(keep.StartOn) == 0 || slices.Contains(keep.StartOn, m.Type()) && !structured.IsReminder(m) {
			start = i
		}
	}
	return slices.Concat(messages[:prompt], messages[start:])
}

// Parts is a request's messages in four runs, any of which may be empty. They
// share the array of the messages, so never change them.
type Parts struct {
	Prompt   []message.BaseMessage // the leading system messages
	Old      []message.BaseMessage // the turns before the current one
	Question []message.BaseMessage // the user's last message
	Work     []message.BaseMessage // the calls and results since then
}

// Split divides messages into their Parts.
func Split(messages []message.BaseMessage) Parts {
	prompt := 0
	for prompt < len(messages) && messages[prompt].Type() == message.TypeSystem {
		prompt++
	}
	question, work := prompt, prompt
	for i, m := range slices.Backward(messages) {
		if beginsTurn(m) {
			question, work = i, i+1
			break
		}
	}
	return Parts{
		Prompt: slices.Clip(messages[:prompt]), Old: slices.Clip(messages[prompt:question]),
		Question: slices.Clip(messages[question:work]), Work: slices.Clip(messages[work:]),
	}
}

// newestGroup returns the last reply of p.Work, with all that follows it.
func (p Parts) newestGroup() []message.BaseMessage {
	for i, m := range slices.Backward(p.Work) {
		if m.Type() == message.TypeAI {
			return p.Work[i:]
		}
	}
	return p.Work
}

func beginsTurn(m message.BaseMessage) bool {
	return m.Type() == message.TypeHuman && !structured.IsReminder(m)
}
