package structured_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// report is the answer type of these tests.
type report struct {
	City    string `json:"city"`
	Outlook string `json:"outlook,omitempty"`
	Days    int8   `json:"days,omitempty"`
}

// Validate has a pointer receiver, which a check of the value would miss.
func (r *report) Validate() error {
	if r.City == "Atlantis" {
		return errors.New("that city is under water")
	}
	return nil
}

func reportOn(city string) string { return fmt.Sprintf(`{"city":%q}`, city) }

func reportFormat(t testing.TB) structured.Format {
	format, err := structured.FormatOf[report]()
	require.NoError(t, err, "FormatOf refused a plain struct.")
	return format
}

func response(id, arguments string) message.ToolCall {
	return message.NewToolCall(id, structured.ToolName, arguments)
}

func lookUp(id, city string) message.ToolCall {
	return message.NewToolCall(id, "get_weather_for_location", reportOn(city))
}

// answering is a scripted reply that calls the answer's tool with each of these.
func answering(arguments ...string) mock.Reply {
	var reply mock.Reply
	for _, text := range arguments {
		reply.ToolCalls = append(reply.ToolCalls, mock.Call{Name: structured.ToolName, Arguments: text})
	}
	return reply
}

// start returns a new thread of the forecaster's tools, drawn by build, and the
// mock that plays its model.
func start(t testing.TB, build func(agent.Config) (*chat.Builder, error), options mock.Options) (conversation.Thread, *mock.Model) {
	server := mocktest.New(t, options)
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()})
	config, err := forecaster.Config(client.Reply)
	require.NoError(t, err)
	b, err := build(config)
	require.NoError(t, err, "The agent could not be drawn.")
	g, err := b.Compile()
	require.NoError(t, err, "The agent did not compile.")
	return conversation.In(g, new(store.Memory), "1"), server
}

func say(t testing.TB, thread conversation.Thread, text string) (chat.State, error) {
	return thread.Start(chat.Add(message.Human(text))).Final(forecaster.WithUser(t.Context(), "1"))
}
