// Package wire talks to a server that speaks OpenAI's chat-completions
// protocol, as most providers do.
//
// The server has a message form of its own, the fourth and last. It is used
// for the length of one request and never kept.
//
// Role: runtime.
package wire

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"

	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
)

// Config says where a model is.
type Config struct {
	BaseURL string // up to and including /v1
	APIKey  string
	Model   string
	HTTP    *http.Client // nil for http.DefaultClient
}

// Client calls one model on one server. Its Reply method is an llm.Model.
type Client struct {
	API   *openai.Client
	Model string
}

// New returns a client for the model that config names.
func New(config Config) *Client {
	settings := openai.DefaultConfig(config.APIKey)
	settings.BaseURL = config.BaseURL
	settings.HTTPClient = transport{cmp.Or(config.HTTP, http.DefaultClient)}
	return &Client{API: openai.NewClientWithConfig(settings), Model: config.Model}
}

// noParameters is spelled out because servers refuse an object schema that
// has no "properties".
var noParameters = json.RawMessage(`{"type":"object","properties":{}}`)

// NewRequest turns request into go-openai's form, with ToWire for each message.
func (c *Client) NewRequest(request llm.Request) (openai.ChatCompletionRequest, error) {
	messages, err := convert.Each(request.Messages, ToWire)
	if err != nil {
		return openai.ChatCompletionRequest{}, err
	}
	mendCalls(messages)
	sent := openai.ChatCompletionRequest{Model: c.Model, Messages: messages, MaxCompletionTokens: request.MaxTokens}
	if request.Temperature != nil {
		sent.Temperature = cmp.Or(float32(*request.Temperature), zeroTemperature)
	}
	for _, spec := range request.Tools {
		function := &openai.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters}
		if len(spec.Parameters) == 0 {
			function.Parameters = noParameters
		}
		sent.Tools = append(sent.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: function})
	}
	if request.ToolChoice != "" && len(sent.Tools) > 0 {
		sent.ToolChoice = request.ToolChoice
	}
	if format := request.Format; format != nil {
		sent.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: format.Name, Schema: format.Schema, Strict: format.Strict},
		}
	}
	return sent, nil
}

var notInToolNames = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// mendCalls keeps one bad call from spoiling a conversation for good. A model
// can invent a tool name that the server then refuses in every later request.
func mendCalls(messages []openai.ChatCompletionMessage) {
	for _, m := range messages {
		for i := range m.ToolCalls {
			function := &m.ToolCalls[i].Function
			name := cmp.Or(notInToolNames.ReplaceAllString(function.Name, "_"), "_")
			function.Name = name[:min(len(name), 64)]
			function.Arguments = cmp.Or(function.Arguments, "{}")
		}
	}
}
