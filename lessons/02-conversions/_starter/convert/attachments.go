package convert

import "example.com/agent-workbook/lessons/01-message-types/solution/message"

// JoinContent makes a stored message's content from a page message's text and
// attachments. Without attachments that is plain text. With them it is a list
// of parts: the text first, unless it is empty, and then each image in order.
func JoinContent(text string, attachments []string) message.Content {
	// TODO: this is right for text alone, but it drops the attachments.
	return message.Text(text)
}

// SplitContent is the way back: all the text of content, as its String method
// gives it, and the URLs of its images in order.
func SplitContent(content message.Content) (text string, attachments []string) {
	// TODO: this drops the images.
	return content.String(), nil
}
