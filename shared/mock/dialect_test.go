package mock_test

import (
	"bytes"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/mock"
)

func TestDialects_Streams(t *testing.T) {
	reply := mock.Reply{Reasoning: "Hm", Content: "Looking", ToolCalls: []mock.Call{
		{Name: "here", Arguments: "{}"}, {Name: "there", Arguments: `{"city":"Oslo"}`},
	}}
	marks := map[string][]string{
		"openai": {
			`{"index":1,"id":"call_2","type":"function","function":{"name":"there","arguments":""}}`,
			`{"index":1,"function":{"arguments":"{\"city\":"}}`, `"finish_reason":"tool_calls"`, `"choices":[],"usage":`,
		},
		"azure":       {`"model":"","choices":[]}`, `"choices":[{"index":0,"finish_reason":null}]`},
		"deepseek":    {": keep-alive\n\n", `"reasoning_content":"Hm"`},
		"siliconflow": {`"reasoning_content":"Hm"},"finish_reason":null}],"usage":`},
		"minimax":     {`"content":"<think>Hm</think>"`, `{"index":1,"function":{"name":"there","arguments":"\"Oslo\"}"}}`},
		"ollama":      {`"reasoning":"Hm"`, `{"index":0,"id":"call_2"`, `"arguments":"{\"city\":\"Oslo\"}"`, `"finish_reason":"stop"`},
		"vllm":        {`"reasoning":"Hm"`, `"name":"here","arguments":null`},
		"llamacpp":    {`"reasoning_content":"Hm"`, `"content":null`, `"id":"call0000000000000000000000000002","type":"function","function":{"name":"there","arguments":"{"}`},
		"gemini":      {`[{"id":"","type"`, `"extra_content":{"google":{"thought_signature":"c2ln`, `"finish_reason":"stop"}],"usage"`},
		"anthropic":   {`{"index":1,"id":"toolu_1","type":"function","function":{"name":"here","arguments":""}}`, `{"index":2,"id":"toolu_2"`},
		"openrouter":  {": OPENROUTER PROCESSING\n\n", `"reasoning":"Hm"`},
		"groq":        {`"arguments":"null"`, `"x_groq":{"usage":`},
		"mistral":     {`"id":"call00001"`, `"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]}]`},
	}
	manual, err := os.ReadFile("../../docs/mock.md")
	require.NoError(t, err)
	require.Len(t, mock.Dialects(), len(marks))
	for _, name := range mock.Dialects() {
		writes, err := mock.Encode(name, reply, true)
		require.NoError(t, err)
		stream := string(bytes.Join(writes, nil))
		require.NotEmpty(t, marks[name], name)
		for _, mark := range marks[name] {
			assert.Contains(t, stream, mark, name)
		}
		assert.Equal(t, mock.ShowsReasoning(name), strings.Contains(stream, "Hm"), name)
		assert.Contains(t, string(manual), "| `"+name+"` |")
	}
}

func TestDialects_Errors(t *testing.T) {
	for _, c := range []struct {
		dialect string
		reply   mock.Reply
		status  int
		body    string
	}{
		{"openai", mock.Reply{Status: 429, Code: "insufficient_quota"}, 429, `{"error":{"message":"x","type":"insufficient_quota","param":null,"code":"insufficient_quota"}}`},
		{"deepseek", mock.Reply{Status: 429, Code: "insufficient_quota"}, 402, `{"error":{"message":"x","type":"insufficient_quota","param":null,"code":"invalid_request_error"}}`},
		{"vllm", mock.Reply{Status: 400}, 400, `{"object":"error","message":"x","type":"invalid_request_error","param":null,"code":null}`},
		{"llamacpp", mock.Reply{Status: 503}, 503, `{"error":{"code":503,"message":"x","type":"server_error"}}`},
		{"minimax", mock.Reply{Status: 401}, 200, `{"base_resp":{"status_code":1004,"status_msg":"x"}}`},
		{"gemini", mock.Reply{Status: 400}, 400, `[{"error":{"message":"x","param":null,"code":400,"status":"INVALID_ARGUMENT"}}]`},
		{"openrouter", mock.Reply{Status: 502}, 200, `{"error":{"message":"x","param":null,"code":502}}`},
	} {
		c.reply.Error = "x"
		status, body := post(t, mock.New(mock.Options{Dialect: c.dialect, Script: []mock.Reply{c.reply}}), withMessages(userMessage))
		assert.Equal(t, c.status, status, c.dialect)
		assert.Equal(t, c.body, body, c.dialect)
	}
}

func TestDialects_Overflow(t *testing.T) {
	history := withMessages(`{"role":"user","content":"My name is Ada."}`, calling("call00001"), answering("call00001"),
		`{"role":"assistant","content":"Hello"}`, `{"role":"user","content":"What is my name?"}`)
	history = strings.Replace(history, `"assistant"`, `"assistant","content":""`, 1)
	for dialect, signal := range map[string]string{
		"openai": `"code":"context_length_exceeded"`, "llamacpp": `"type":"exceed_context_size_error","n_prompt_tokens":31,"n_ctx":20}`, "siliconflow": "max_seq_len",
		"vllm": "maximum context length", "anthropic": "prompt is too long", "ollama": "I do not know your name",
	} {
		_, body := post(t, mock.New(mock.Options{Dialect: dialect, ContextWindow: 20}), history)
		assert.Contains(t, body, signal, dialect)
		assert.Equal(t, dialect == "openai", strings.Contains(body, "context_length_exceeded"), dialect)
		_, body = post(t, mock.New(mock.Options{Dialect: dialect, ContextWindow: 31}), history)
		assert.Contains(t, body, "Your name is Ada", dialect)
	}
}

func TestDialects_Refusals(t *testing.T) {
	plain := editedCall("", "")
	reasoned := editedCall(`"assistant"`, `"assistant","reasoning_content":"Hm"`)
	nine := withMessages(userMessage, calling("abcdefgh1"), answering("abcdefgh1"))
	for _, c := range []struct {
		dialect, bad, good string
		status             int
		says               string
	}{
		{"deepseek", plain, reasoned, 400, "reasoning_content"},
		{"groq", reasoned, plain, 400, "unsupported"},
		{"gemini", plain, editedCall(`"id"`, `"extra_content":{"google":{"thought_signature":"s"}},"id"`), 400, "thought_signature"},
		{"mistral", plain, nine, 400, `"type":"invalid_function_call","param":null,"code":"3280"`},
		{"mistral", strings.TrimSuffix(nine, "]}") + "," + userMessage + "]}", nine, 400, `"code":"3230"`},
		{"anthropic", withMessages(`{"role":"assistant","content":""}`, userMessage), withMessages(userMessage, `{"role":"assistant","content":""}`), 400, "non-empty"},
		{"ollama", plain, editedCall(`"assistant"`, `"assistant","content":""`), 400, "even beside tool calls"},
		{"llamacpp", editedCall(`"{}"`, `"{"`), plain, 500, "parse tool call arguments"},
	} {
		model := mock.New(mock.Options{Dialect: c.dialect})
		status, body := post(t, model, c.bad)
		assert.Equal(t, c.status, status, c.dialect)
		assert.Contains(t, body, c.says, c.dialect)
		status, body = post(t, model, c.good)
		assert.Equal(t, http.StatusOK, status, body)
		status, body = post(t, mock.New(mock.Options{}), c.bad)
		assert.Equal(t, http.StatusOK, status, body)
	}

	status, body := post(t, mock.New(mock.Options{Dialect: "deepseek"}), withMessages(`{"role":"user"}`))
	assert.Equal(t, http.StatusUnprocessableEntity, status)
	assert.True(t, strings.HasPrefix(body, "Failed to deserialize"), body)
}

func TestDialects_RefusedSettings(t *testing.T) {
	const tools = `"tools":[{"type":"function","function":{"name":"locate"}}]`
	for _, c := range []struct{ dialect, model, settings, says string }{
		{"deepseek", "m", tools + `,"tool_choice":"required"`, "Thinking mode does not support this tool_choice"},
		{"deepseek", "m", tools + `,"tool_choice":{"type":"function","function":{"name":"locate"}}`, "Thinking mode"},
		{"deepseek", "m", tools + `,"tool_choice":"required","thinking":{"type":"disabled"}`, ""},
		{"deepseek", "m", `"response_format":{"type":"json_schema","json_schema":{"name":"a","schema":{"type":"object","properties":{}}}}`, "unavailable now"},
		{"openai", "gpt-5.6", tools, "reasoning_effort to 'none'"},
		{"openai", "gpt-6-luna", tools + `,"reasoning_effort":"none"`, ""},
	} {
		status, body := post(t, mock.New(mock.Options{Dialect: c.dialect}), `{"model":"`+c.model+`","messages":[`+userMessage+`],`+c.settings+`}`)
		assert.Equal(t, c.says == "", status == http.StatusOK, body)
		assert.Contains(t, body, c.says)
	}
}
