package mock_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/agent-workbook/shared/mock"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	citySchema   = `{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`
	emptySchema  = `{"type":"object","properties":{}}`
	alertSchema  = `{"type":"object","properties":{"city":{"type":"string"},"message":{"type":"string"}},"required":["city","message"]}`
	askSchema    = `{"type":"object","properties":{"request":{"type":"string"}},"required":["request"]}`
	answerSchema = `{"type":"object","properties":{"punny_response":{"type":"string"},"weather_conditions":{"type":["null","string"]}},"required":["punny_response"]}`
)

func tool(name, schema string) mock.Tool {
	return mock.Tool{Name: name, Parameters: json.RawMessage(schema)}
}

var (
	locationTool = tool("get_user_location", emptySchema)
	weatherTool  = tool("get_weather_for_location", citySchema)
	alertTool    = tool("send_storm_alert", alertSchema)
	answerTool   = tool("ResponseFormat", answerSchema)
)

// runTool plays the course's tools.
func runTool(call mock.Call) string {
	var args struct{ City, Request string }
	_ = json.Unmarshal([]byte(call.Arguments), &args)
	switch {
	case call.Name == locationTool.Name:
		return "Florida"
	case args.City == "Atlantis":
		return "Error: no such place"
	case call.Name == weatherTool.Name:
		return "It's always sunny in " + args.City + "!"
	case call.Name == alertTool.Name && args.City == "Bergen":
		return "The user rejected this call."
	}
	return "Done."
}

func clientFor(model *mock.Model) *openai.Client {
	config := openai.DefaultConfig("sk-secret-key")
	config.BaseURL, config.HTTPClient = mock.BaseURL, model.HTTPClient()
	return openai.NewClientWithConfig(config)
}

func clientAt(baseURL string) *openai.Client {
	config := openai.DefaultConfig("sk-secret-key")
	config.BaseURL = baseURL
	config.HTTPClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	return openai.NewClientWithConfig(config)
}

func ask(text string) openai.ChatCompletionRequest {
	return openai.ChatCompletionRequest{Model: "any", Messages: []openai.ChatCompletionMessage{{Role: "user", Content: text}}}
}

// drain returns a stream's text, one item for each chunk that has some.
func drain(stream *openai.ChatCompletionStream) ([]string, error) {
	defer stream.Close()
	var tokens []string
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return tokens, nil
		}
		if err != nil {
			return tokens, err
		}
		if len(chunk.Choices) > 0 && chunk.Choices[0].Delta.Content != "" {
			tokens = append(tokens, chunk.Choices[0].Delta.Content)
		}
	}
}

// post sends bytes as they are.
func post(t testing.TB, model *mock.Model, body string) (status int, reply string) {
	t.Helper()
	resp, err := model.HTTPClient().Post(mock.BaseURL+"/chat/completions", "application/json", strings.NewReader(body))
	require.NoError(t, err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return resp.StatusCode, string(data)
}
