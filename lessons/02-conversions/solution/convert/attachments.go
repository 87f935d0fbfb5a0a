package convert

import "example.com/agent-workbook/lessons/01-message-types/solution/message"

// JoinContent makes a stored message's content from a page message's text and
// attachments. Without attachments that is plain text. With them it is a list
// of parts: the text first, unless it is empty, and then each image in order.
func JoinContent(text string, attachments []string) message.Content {
	if len(attachments) == 0 {
		return message.Text(text)
	}
	var parts []message.Part
	if text != "" {
		parts = append(parts, message.Part{Type: message.PartText, Text: text})
	}
	for _, url := range attachments {
		parts = append(parts, message.Part{Type: message.PartImage, URL: url})
	}
	return message.Content{Parts: parts}
}

// SplitContent is the way back: all the text of content, as its String method
// gives it, and the URLs of its images in order.
func SplitContent(content message.Content) (text string, attachments []string) {
	for _, part := range content.Parts {
		if part.Type == message.PartImage {
			attachments = append(attachments, part.URL)
		}
	}
	return content.String(), attachments
}
