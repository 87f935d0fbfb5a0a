package provider

import (
	"bytes"
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// chunk is a whole reply, a piece of one or an error, in any dialect.
type chunk struct {
	Choices []choice      `json:"choices"`
	Usage   message.Usage `json:"usage"`
	Groq    struct {
		Usage message.Usage `json:"usage"`
	} `json:"x_groq"`

	errorFields
	Error    json.RawMessage `json:"error"`
	BaseResp struct {
		Code    text `json:"status_code"`
		Message text `json:"status_msg"`
	} `json:"base_resp"`
}

type choice struct {
	Delta        *delta          `json:"delta"`
	Message      *delta          `json:"message"`
	FinishReason text            `json:"finish_reason"`
	Error        json.RawMessage `json:"error"`
}

type delta struct {
	Content          content           `json:"content"`
	Refusal          text              `json:"refusal"`
	ReasoningContent text              `json:"reasoning_content"`
	Reasoning        text              `json:"reasoning"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ToolCalls        []struct {
		Index    *int `json:"index"`
		ID       text `json:"id"`
		Function struct {
			Name      text `json:"name"`
			Arguments text `json:"arguments"`
		} `json:"function"`
		Extra json.RawMessage `json:"extra_content"`
	} `json:"tool_calls"`
}

// parseChunks reads one chunk, or an array of them.
func parseChunks(data []byte) ([]chunk, error) {
	if bytes.HasPrefix(data, []byte("[")) {
		var chunks []chunk
		err := json.Unmarshal(data, &chunks)
		return chunks, err
	}
	chunks := make([]chunk, 1)
	return chunks, json.Unmarshal(data, &chunks[0])
}

// text is a field that ought to be a string. Null is empty, and any other value
// is its JSON, which suits numeric codes and arguments sent as an object.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(data)
	return nil
}

// content is a string, or an array of parts of which some may be reasoning.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     string          `json:"text"`
		Thinking json.RawMessage `json:"thinking"` // a string, or parts again
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var said, thought []byte
	for _, part := range parts {
		var whole string
		var inner []struct{ Text string }
		if json.Unmarshal(part.Thinking, &whole) != nil {
			_ = json.Unmarshal(part.Thinking, &inner) // in any other shape it is not text
		}
		said, thought = append(said, part.Text...), append(thought, whole...)
		for _, piece := range inner {
			thought = append(thought, piece.Text...)
		}
	}
	c.text, c.thinking = string(said), string(thought)
	return nil
}
