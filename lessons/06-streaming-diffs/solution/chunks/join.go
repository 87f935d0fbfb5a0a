package chunks

import (
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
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
	var reply message.AIMessage
	var text strings.Builder
	var firsts []openai.ToolCall
	arguments := map[int][]byte{}
	for _, chunk := range chunks {
		if chunk.Usage != nil {
			reply.Usage = wire.UsageOf(*chunk.Usage)
		}
		if len(chunk.Choices) == 0 {
			continue
		}
		choice := chunk.Choices[0]
		text.WriteString(choice.Delta.Content)
		if choice.FinishReason != "" {
			reply.FinishReason = string(choice.FinishReason)
		}
		for _, fragment := range choice.Delta.ToolCalls {
			index := IndexOf(fragment)
			if _, seen := arguments[index]; !seen {
				firsts = append(firsts, fragment)
			}
			arguments[index] = append(arguments[index], fragment.Function.Arguments...)
		}
	}
	reply.Content = message.Text(text.String())
	for _, first := range firsts {
		reply.ToolCalls = append(reply.ToolCalls, message.NewToolCall(first.ID, first.Function.Name, string(arguments[IndexOf(first)])))
	}
	return reply
}
