package provider

import (
	"strings"
	"unicode"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// SplitThinking splits a reply's content into reasoning and text.
//
// If the content opens with <think>, white space aside, the reasoning is all from
// there to the first </think>, or to the end if there is none. The text is what
// follows, without white space at its start. Any other content is all text,
// unchanged, whatever tags it holds.
func SplitThinking(content string) (reasoning, text string) {
	rest, opens := strings.CutPrefix(strings.TrimLeftFunc(content, unicode.IsSpace), "<think>")
	if !opens {
		return "", content
	}
	reasoning, text, _ = strings.Cut(rest, "</think>")
	return reasoning, strings.TrimLeftFunc(text, unicode.IsSpace)
}

// Finish decides whether d is a whole reply, and returns it as a message.
//
// The text is that of SplitThinking. The reasoning is d's own and then that of
// SplitThinking, with nothing between them and no white space around the whole.
// The calls, the usage and the finish reason are d's.
//
// It returns an [*Error] with a Message, and no part of the reply, in three cases.
// The first that fits decides:
//
//	Truncated          there is no finish reason, and d is not Done
//	Truncated, Final   the finish reason is "length": the token limit cut it off
//	Empty              there is no text, no reasoning and no call
func Finish(d Draft) (message.AIMessage, error) {
	thought, text := SplitThinking(d.Content)
	reply := message.AI(text, d.Calls...)
	reply.Reasoning = strings.TrimSpace(d.Reasoning + thought)
	reply.Usage, reply.FinishReason = d.Usage, d.FinishReason
	switch {
	case d.FinishReason == "" && !d.Done:
		return message.AIMessage{}, &Error{Kind: Truncated, Message: "the reply stopped halfway"}
	case d.FinishReason == "length":
		return message.AIMessage{}, &Error{Kind: Truncated, Final: true, Message: "the token limit cut the reply off"}
	case text == "" && reply.Reasoning == "" && len(d.Calls) == 0:
		return message.AIMessage{}, &Error{Kind: Empty, Message: "the reply held nothing"}
	}
	return reply, nil
}
