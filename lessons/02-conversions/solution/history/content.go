package history

import (
	"cmp"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// content gathers into m all that a message says. m must have its calls
// already, because some dumps repeat them among the parts.
func (r *reader) content(m *message.SerializedMessage, o, extra object) {
	// LangChain's blocks stand in place of the content, or repeat it.
	r.parts(m, o.get("content_blocks"), `"content_blocks"`)
	switch v := o.get("content"); {
	case len(m.Content.Parts) > 0:
	case v.is('['):
		r.parts(m, v, `"content"`)
	case v.is('"'):
		m.Content.Text = r.text(v, `"content"`)
	case v.present():
		r.fail(v, `"content" must be a string or a list of parts, not %.40s`, v.raw)
	}
	switch refusal := cmp.Or(r.text(o.get("refusal"), `"refusal"`), r.text(extra.get("refusal"), `"refusal"`)); {
	case strings.Contains(m.Content.String(), refusal):
	case silent(m.Content):
		m.Content.Text = refusal
	default:
		addText(m, refusal)
	}
	r.besideContent(m, o)
}

// besideContent reads what chat pages keep next to the text, and refuses what
// a stored message has no place for.
func (r *reader) besideContent(m *message.SerializedMessage, o object) {
	if parts := o.get("parts"); parts.present() && silent(m.Content) {
		r.fail(parts, `what was said is under "parts": put it under "content"`)
	}
	var thoughts []string
	for v := range r.items(o.get("parts"), `"parts"`) {
		if v.is('"') {
			continue
		}
		switch part := r.object(v, "a part"); r.text(part.get("type"), "the type of a part") {
		case "text", "step-start", "source": // the content has the same text
		case "reasoning":
			thoughts = append(thoughts, r.thought(v, thoughtDepth))
		default:
			r.fail(v, `this part stands beside "content" and would be lost: put an image under "attachments", a call under "tool_calls", and a result in a tool message`)
		}
	}
	m.Reasoning = cmp.Or(m.Reasoning, paragraphs(thoughts...))
	for _, key := range []string{"toolInvocations", "images", "files", "audio"} {
		if v := o.get(key); v.present() && strings.Trim(string(v.raw), `[]{}"`+space) != "" {
			r.fail(v, `%q would be lost: put an image under "attachments", a call under "tool_calls", and a result in a tool message`, key)
		}
	}
	for _, key := range []string{"attachments", "experimental_attachments"} {
		for v := range r.items(o.get(key), `"attachments"`) {
			addPart(m, r.image(v, r.attachmentURL(v)))
		}
	}
}

func (r *reader) parts(m *message.SerializedMessage, list value, what string) {
	if !list.present() {
		return
	}
	called := map[string]bool{} // by id and by name
	for _, call := range m.ToolCalls {
		called[call.ID], called[call.Name] = true, true
	}
	var thoughts []string
	for v := range r.items(list, what) {
		if v.is('"') {
			addText(m, r.text(v, "a part"))
			continue
		}
		o := r.object(v, "a part")
		switch kind := strings.ToLower(r.text(o.get("type"), "the type of a part")); {
		case slices.Contains([]string{"text", "input_text", "output_text", "refusal"}, kind):
			if !o.get("text").present() && o.get("content", "value").present() {
				r.fail(v, `a text part needs its words under "text"`)
			}
			addText(m, r.text(o.get("text", "refusal"), `"text"`))
		case slices.Contains([]string{"image", "image_url", "input_image"}, kind):
			addPart(m, r.image(v, r.imageURL(o)))
		case slices.Contains([]string{"reasoning", "reasoning_content", "thinking", "redacted_thinking"}, kind):
			thoughts = append(thoughts, r.thought(v, thoughtDepth))
		case slices.Contains([]string{"tool_call", "invalid_tool_call", "tool_call_chunk", "tool_use", "function_call", "functioncall"}, kind):
			if inner := o.get("functionCall"); inner.present() {
				o = r.object(inner, `"functionCall"`)
			}
			switch id := r.id(o.get("call_id", "id", "name"), "the id of a call"); {
			case called[id]:
			case kind == "tool_call": // LangChain counts such a block among the calls
				m.ToolCalls = append(m.ToolCalls, r.call(v))
			default:
				r.fail(v, `this call stands in %s and would be lost: put it under "tool_calls"`, what)
			}
		default:
			r.fail(v, "a part of type %.40q cannot be stored: only text, images and reasoning can", kind)
		}
	}
	m.Reasoning = cmp.Or(m.Reasoning, paragraphs(thoughts...))
}

// thoughtDepth is how far down any provider puts the text of its reasoning.
const thoughtDepth = 4

// thought returns the text of some reasoning: a string, or lists and objects
// round strings. A signature or an encrypted copy is of use only to the API
// that it came from, and is left out.
func (r *reader) thought(v value, depth int) string {
	switch {
	case depth > 0 && v.is('['):
		var texts []string
		for item := range r.items(v, "the reasoning") {
			texts = append(texts, r.thought(item, depth-1))
		}
		return paragraphs(texts...)
	case depth > 0 && v.is('{'):
		return r.thought(r.object(v, "the reasoning").get("reasoning", "reasoning_content", "reasoning_text", "thinking", "text", "summary"), depth-1)
	}
	return r.text(v, "the reasoning")
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

func silent(content message.Content) bool { return content.Text == "" && len(content.Parts) == 0 }

func addText(m *message.SerializedMessage, text string) {
	addPart(m, message.Part{Type: message.PartText, Text: text})
}

func addPart(m *message.SerializedMessage, part message.Part) {
	if m.Content.Text != "" {
		m.Content = message.Content{Parts: []message.Part{{Type: message.PartText, Text: m.Content.Text}}}
	}
	m.Content.Parts = append(m.Content.Parts, part)
}

func (r *reader) attachmentURL(v value) string {
	if !v.is('{') {
		return r.text(v, "an attachment")
	}
	o := r.object(v, "an attachment")
	if kind := r.text(o.get("contentType"), `"contentType"`); !strings.HasPrefix(kind, "image/") {
		r.fail(v, `an attachment whose "contentType" is %.40q cannot be stored: only images can`, kind)
	}
	return r.imageURL(o)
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
