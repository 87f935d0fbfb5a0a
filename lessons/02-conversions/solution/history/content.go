package history

import (
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// content gathers all that a message says. It needs the message's calls
// because some dumps repeat them among the parts.
func (r *reader) content(o object, calls []message.ToolCall) message.Content {
	var content message.Content
	switch v := o.get("content", "refusal"); {
	case v.is('['):
		content.Parts = r.parts(v, calls)
	case v.is('"'):
		content.Text = r.text(v, `"content"`)
	case v.present():
		r.fail(v, `"content" must be a string or a list of parts, not %.40s`, v.raw)
	}
	if parts := o.get("parts"); parts.present() && content.Text == "" && len(content.Parts) == 0 {
		r.fail(parts, `what was said is under "parts": put it under "content"`)
	}

	for attachment := range r.items(o.get("attachments"), `"attachments"`) {
		if content.Text != "" {
			content = message.Content{Parts: []message.Part{{Type: message.PartText, Text: content.Text}}}
		}
		content.Parts = append(content.Parts, r.image(attachment, r.text(attachment, "an attachment")))
	}
	return content
}

func (r *reader) parts(list value, calls []message.ToolCall) []message.Part {
	called := map[string]bool{}
	for _, call := range calls {
		called[call.ID] = true
	}
	var parts []message.Part
	for v := range r.items(list, `"content"`) {
		if v.is('"') {
			parts = append(parts, message.Part{Type: message.PartText, Text: r.text(v, "a part")})
			continue
		}
		o := r.object(v, "a part")
		switch kind := strings.ToLower(r.text(o.get("type"), "the type of a part")); kind {
		case "text", "input_text", "output_text":
			if !o.get("text").present() && o.get("content", "value").present() {
				r.fail(v, `a text part needs its words under "text"`)
			}
			parts = append(parts, message.Part{Type: message.PartText, Text: r.text(o.get("text"), `"text"`)})
		case "image", "image_url", "input_image":
			parts = append(parts, r.image(v, r.imageURL(o)))
		case "tool_use", "tool_call":
			if !called[r.id(o.get("id"), "the id of a call")] {
				r.fail(v, `this call stands in "content" and would be lost: put it under "tool_calls"`)
			}
		default:
			r.fail(v, "a part of type %.40q cannot be stored: only text and images can", kind)
		}
	}
	return parts
}

func (r *reader) imageURL(part object) string {
	url := part.get("url", "image_url")
	if url.is('{') {
		url = r.object(url, `"image_url"`).get("url")
	}
	if data, mime := part.get("base64", "data"), part.get("mime_type"); !url.present() && data.present() && mime.present() {
		return "data:" + r.text(mime, `"mime_type"`) + ";base64," + r.text(data, "the image's data")
	}
	return r.text(url, "the URL of an image")
}

func (r *reader) image(at value, url string) message.Part {
	if url == "" {
		r.fail(at, "an image needs a URL")
	}
	return message.Part{Type: message.PartImage, URL: url}
}
