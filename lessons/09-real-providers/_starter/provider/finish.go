package provider

import (
	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercise"
)

// SplitThinking splits a reply's content into reasoning and text.
//
// If the content opens with <think>, white space aside, the reasoning is all from
// there to the first </think>, or to the end if there is none. The text is what
// follows, without white space at its start. Any other content is all text,
// unchanged, whatever tags it holds.
func SplitThinking(content string) (reasoning, text string) {
	// TODO: take a <think> block off the front, if there is one. You will want strings and unicode.
	return "", content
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
	// TODO: refuse a reply that is not whole, or holds nothing. Draft is in draft.go.
	// TODO: make a message of any other, with its reasoning apart from its text.
	return message.AIMessage{}, exercise.Unsolved("9.4")
}
