package dialect

import (
	"cmp"
	"encoding/json"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/fault"
)

// chunk is a whole reply or a piece of one, in any dialect.
type chunk struct {
	Choices []struct {
		Delta        *delta     `json:"delta"`
		Message      *delta     `json:"message"`
		FinishReason fault.Text `json:"finish_reason"`
	} `json:"choices"`
	Usage usage `json:"usage"`
	Groq  struct {
		Usage usage `json:"usage"`
	} `json:"x_groq"`
}

type delta struct {
	Content          content           `json:"content"`
	Refusal          fault.Text        `json:"refusal"`
	ReasoningContent fault.Text        `json:"reasoning_content"`
	Reasoning        fault.Text        `json:"reasoning"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ToolCalls        []struct {
		Index    *int                                 `json:"index"`
		ID       fault.Text                           `json:"id"`
		Function struct{ Name, Arguments fault.Text } `json:"function"`
		Extra    json.RawMessage                      `json:"extra_content"`
	} `json:"tool_calls"`
}

type usage struct {
	message.Usage
	Prompt     message.Usage `json:"prompt_tokens_details"`
	Completion message.Usage `json:"completion_tokens_details"`
	CacheHits  int           `json:"prompt_cache_hit_tokens"` // DeepSeek's
}

func (u usage) flat() message.Usage {
	u.TotalTokens = cmp.Or(u.TotalTokens, u.PromptTokens+u.CompletionTokens)
	u.CachedTokens = cmp.Or(u.Prompt.CachedTokens, u.CacheHits, u.CachedTokens)
	u.ReasoningTokens = cmp.Or(u.Completion.ReasoningTokens, u.ReasoningTokens)
	return u.Usage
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
