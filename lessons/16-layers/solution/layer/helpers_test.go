package layer_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
)

var errBroken = errors.New("broken on purpose")

// aroundCall returns a layer that has only a WrapCall.
func aroundCall(name string, wrap func(context.Context, layer.Call, layer.Handler) (layer.Result, error)) layer.Layer {
	return layer.Layer{Name: name, WrapCall: wrap}
}

// aroundModel returns a layer that has only a WrapModel.
func aroundModel(name string, wrap func(context.Context, layer.Request, layer.Model) (message.AIMessage, error)) layer.Layer {
	return layer.Layer{Name: name, WrapModel: wrap}
}

func last(state chat.State) message.BaseMessage { return state.Messages[len(state.Messages)-1] }

// whole returns the text of a tool message, and then its images.
func whole(m message.BaseMessage) string {
	result, _ := m.(message.ToolMessage)
	return fmt.Sprintln(convert.SplitContent(result.Content))
}

func toolNames(request llm.Request) string {
	var names []string
	for _, spec := range request.Tools {
		names = append(names, spec.Name)
	}
	return strings.Join(names, " ")
}

// A key for a value that a test puts in a context.
type marker struct{}
