package layer_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/userid"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func mockModel() llm.Model {
	return provider.New(provider.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mock.New(mock.Options{}).HTTPClient()})
}

// An agent with typed answers, a window, approval and a sub-agent, on a saved
// thread, streamed.
func Example() {
	ctx, model := context.Background(), mockModel()
	send := alert.Tool(func(context.Context, alert.Alert) error { return nil })
	helper := must(layer.Build(must(forecaster.Config(model))))
	g := must(layer.Build(agent.Config{Model: model, System: "Run a weather desk.", Tools: []tool.Tool{send}},
		layer.Structured[forecast.Answer](),
		layer.Window(16_000),
		layer.Approve(func(_ context.Context, call layer.Call) (bool, error) { return call.Name == alert.Name, nil }),
		layer.SubAgent("forecaster", "Ask for the weather in some cities.", helper),
	))
	thread := conversation.In(g, new(store.Memory), "main")
	show := func(run chat.Run) {
		for event, err := range stream.Events(ctx, run, stream.Updates) {
			if err != nil {
				fmt.Println(errkind.Of(err))
			} else if event.Node == agent.ToolsNode {
				fmt.Println(message.Transcript(event.Update.Messages))
			}
		}
	}
	show(thread.Start(chat.Add(message.Human("Weather in Oslo?"))))
	show(thread.Start(chat.Add(message.Human("Send a storm alert for Lima"))))
	question := must(interrupt.Pending(ctx, thread))[0]
	show(interrupt.Resume(thread, interrupt.Answers{question.ID: []byte(`{"approve":true}`)}))
	fmt.Println(must(structured.Read[forecast.Answer](must(thread.Status(ctx)).State)).PunnyResponse)
	// Output:
	// tool   call_1 It's always sunny in Oslo! That should brighten your day, no sun intended.
	// paused
	// tool   call_3 The alert went out to Lima.
	// The storm alert for Lima was sent (The alert went out to Lima). That should take them by storm.
}

// The first layer is the outermost.
func ExampleBuild() {
	logging := func(name string) layer.Layer {
		return layer.Layer{
			Name: name,
			WrapModel: func(ctx context.Context, request layer.Request, next layer.Model) (message.AIMessage, error) {
				fmt.Println(name, "sees the request")
				reply, err := next(ctx, request)
				fmt.Println(name, "sees the reply")
				return reply, err
			},
		}
	}
	g := must(layer.Build(agent.Config{Model: mockModel()}, logging("A"), logging("B")))
	must(g.Start(chat.Add(message.Human("Hello"))).Final(context.Background()))
	// Output:
	// A sees the request
	// B sees the request
	// B sees the reply
	// A sees the reply
}

func ExampleSaved() {
	const used layer.Saved[string] = "used"
	l := layer.Layer{
		Name: "used",
		WrapCall: func(ctx context.Context, call layer.Call, next layer.Handler) (layer.Result, error) {
			if err := used.Add(ctx, call.Name); err != nil {
				return layer.Result{}, err
			}
			return next(ctx, call)
		},
	}
	g := must(layer.Build(must(forecaster.Config(mockModel())), l))
	state := must(g.Start(chat.Add(message.Human("What is the weather outside?"))).Final(userid.With(context.Background(), "1")))
	fmt.Println(used.All(state))
	// Output:
	// [get_user_location get_weather_for_location] <nil>
}

func ExampleRefuse() {
	guard := layer.Layer{
		Name: "guard",
		BeforeTurn: func(_ context.Context, state chat.State) (chat.Update, error) {
			for _, m := range layer.Input(state) {
				if strings.Contains(m.Text(), "password") {
					return layer.Refuse(state, "Please send no passwords."), nil
				}
			}
			return chat.Update{}, nil
		},
	}
	g := must(layer.Build(agent.Config{Model: mockModel()}, guard))
	state := must(g.Start(chat.Add(message.Human("My password is sunny."))).Final(context.Background()))
	fmt.Println(message.Transcript(state.Messages))
	// Output:
	// human  (This message was refused.)
	// ai     Please send no passwords.
}
