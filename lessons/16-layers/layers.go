package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/lessons/16-layers/solution/repeats"
	"example.com/agent-workbook/shared/program"
)

// catalogue holds the layers that -layers can name. Add your own here.
func catalogue() []layer.Layer {
	return []layer.Layer{
		layer.Structured[forecast.Answer](),
		layer.Window(16_000),
		repeats.Layer(2),
		layer.Approve(layer.UnlessReadOnly),
		{Name: "shout", WrapCall: shout},
		{Name: "stuck", WrapModel: stuck},
	}
}

// shout puts the text of each storm alert in capitals, and adds to it.
func shout(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
	var a alert.Alert
	if call.Name != alert.Name || call.Check() != nil || json.Unmarshal(call.Args, &a) != nil {
		return next(ctx, call)
	}
	a.Message = strings.ToUpper(a.Message) + " RUN!"
	args, err := json.Marshal(a)
	if err != nil {
		return layer.Result{}, err
	}
	call.Args = args
	return next(ctx, call)
}

// stuck stands in for a model that repeats itself. It makes the last call again
// until that call fails.
func stuck(ctx context.Context, request layer.Request, next layer.Model) (message.AIMessage, error) {
	history := request.State.Messages
	if result, ok := history[len(history)-1].(message.ToolMessage); !ok || result.IsError {
		return next(ctx, request)
	}
	for i, m := range slices.Backward(history) {
		if reply, ok := m.(message.AIMessage); ok && len(reply.ToolCalls) > 0 {
			call := reply.ToolCalls[0]
			call.ID = fmt.Sprint("again_", i)
			return message.AI("", call), nil
		}
	}
	return next(ctx, request)
}

func knownLayers() string {
	var names []string
	for _, l := range catalogue() {
		names = append(names, l.Name)
	}
	return strings.Join(names, ", ")
}

// layersNamed returns the layers of a list such as "window,approve".
func layersNamed(list string) ([]layer.Layer, error) {
	all := catalogue()
	var layers []layer.Layer
	for _, name := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		i := slices.IndexFunc(all, func(l layer.Layer) bool { return l.Name == name })
		if i < 0 {
			return nil, program.Usagef("-layers names %q, but the layers are: %s", name, knownLayers())
		}
		layers = append(layers, all[i])
	}
	return layers, nil
}
