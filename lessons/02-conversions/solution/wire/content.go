package wire

import (
	openai "github.com/sashabaranov/go-openai"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// WithContent returns m with content in the right one of go-openai's two
// fields for it. Setting both would fail.
func WithContent(m openai.ChatCompletionMessage, content message.Content) openai.ChatCompletionMessage {
	if len(content.Parts) == 0 {
		m.Content = content.Text
	}
	for _, part := range content.Parts {
		switch {
		case part.Type == message.PartImage:
			image := &openai.ChatMessageImageURL{URL: part.URL}
			m.MultiContent = append(m.MultiContent, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: image})
		case part.Text != "": // an empty part would lose its "text" key and be refused
			m.MultiContent = append(m.MultiContent, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: part.Text})
		}
	}
	return m
}

// ContentOf returns the content of m, from whichever field holds it.
func ContentOf(m openai.ChatCompletionMessage) message.Content {
	content := message.Text(m.Content)
	for _, part := range m.MultiContent {
		switch {
		case part.ImageURL != nil:
			content.Parts = append(content.Parts, message.Part{Type: message.PartImage, URL: part.ImageURL.URL})
		case part.Text != "":
			content.Parts = append(content.Parts, message.Part{Type: message.PartText, Text: part.Text})
		}
	}
	return content
}

// UsageOf returns what a server says that a reply cost.
func UsageOf(usage openai.Usage) message.Usage {
	cost := message.Usage{PromptTokens: usage.PromptTokens, CompletionTokens: usage.CompletionTokens, TotalTokens: usage.TotalTokens}
	if details := usage.PromptTokensDetails; details != nil {
		cost.CachedTokens = details.CachedTokens
	}
	if details := usage.CompletionTokensDetails; details != nil {
		cost.ReasoningTokens = details.ReasoningTokens
	}
	return cost
}
