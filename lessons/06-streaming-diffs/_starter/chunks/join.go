package chunks

import (
	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Join makes one AI message of a streamed reply's chunks.
//
// Only a chunk's first choice counts, and a chunk may have none. The text is
// that of all the deltas. The finish reason and the usage are the last ones given.
//
// A call comes in fragments that share an index, as IndexOf tells. The first has
// the id and the name, and each may add to the arguments. Fragments of different
// calls can alternate, and an index is a label that need not start at 0. Calls
// keep the order in which they first appear, and are made by message.NewToolCall.
func Join(chunks []openai.ChatCompletionStreamResponse) message.AIMessage {
	// TODO: gather the text, the finish reason and the usage (see wire.UsageOf).
	// TODO: gather each call's fragments, and make the calls once all are in.
	return message.AIMessage{}
}
