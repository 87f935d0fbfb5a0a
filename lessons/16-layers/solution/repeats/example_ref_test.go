package repeats_test

import (
	"context"
	"fmt"
	"log"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/lessons/16-layers/solution/repeats"
)

func ExampleLayer() {
	stuck := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if result, ok := request.Messages[len(request.Messages)-1].(message.ToolMessage); ok && result.IsError {
			return message.AI("I was told: " + result.Text()), nil
		}
		return message.AI("", message.NewToolCall("", "get_weather_for_location", `{"city":"Oslo"}`)), nil
	}
	config, err := forecaster.Config(stuck)
	if err != nil {
		log.Fatal(err)
	}
	g, err := layer.Build(config, repeats.Layer(2))
	if err != nil {
		log.Fatal(err)
	}
	state, err := g.Start(chat.Add(message.Human("Weather in Oslo?"))).Final(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(state.Messages[len(state.Messages)-1].Text())
	// Output:
	// I was told: Error: do not repeat this call. Use the result that you have, or try something else.
}
