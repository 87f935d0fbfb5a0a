package mock

import (
	"strings"
	"unicode/utf8"
)

const maxCallIDLength = 40

func parseMessage(item *node) Message {
	role := item.need("role")
	msg := Message{Role: role.text(), Name: item.get("name").text()}
	if !knownRole(msg.Role) {
		r := role.invalid(roleList)
		if wire, ok := map[string]string{"human": roleUser, "ai": roleAssistant}[msg.Role]; ok {
			r.teach("%q is a stored message's type. On the wire its role is %q.", msg.Role, wire)
		}
		role.fail(r)
	}
	parseContent(item.get("content"), &msg)
	for _, key := range []string{"reasoning", "reasoning_content"} {
		if reasoning := item.get(key); reasoning.set() {
			msg.Reasoning, msg.ReasoningKey = reasoning.text(), key
		}
	}

	calls := item.get("tool_calls")
	calls.each(func(call *node) { msg.ToolCalls = append(msg.ToolCalls, parseCall(call)) })
	if calls.set() && msg.Role != roleAssistant {
		calls.fail(refuse(calls.path(), "unknown_parameter", "Unknown parameter: '%s'.", calls.path()).
			teach("Only an assistant message calls tools, and this one's role is %q.", msg.Role))
	}
	if msg.Role == roleTool {
		id := item.get("tool_call_id")
		if msg.ToolCallID = id.text(); msg.ToolCallID == "" {
			id.fail(id.missing().teach("A tool message is tied to its call by the call's id, not by the tool's name."))
		}
	}
	return msg
}

func parseContent(content *node, msg *Message) {
	switch content.value.(type) {
	case nil:
		if content.present {
			msg.Form = ContentNull
		}
	case []any:
		var texts []string
		content.each(func(part *node) {
			switch kind := part.need("type"); kind.text() {
			case "text", "refusal":
				texts = append(texts, part.need(kind.text()).text())
			case "image_url":
				msg.Images = append(msg.Images, part.need("image_url").need("url").text())
				if msg.Role != roleUser {
					kind.fail(kind.invalid(`"text"`).teach("Only a user message can hold an image."))
				}
			case "input_audio", "file":
				part.need(kind.text())
			case "thinking": // Mistral's own part, sent back
			default:
				kind.fail(kind.invalid(`"text", "image_url", "input_audio" or "file"`))
			}
		})
		msg.Content, msg.Form = strings.Join(texts, "\n"), ContentParts
	default:
		msg.Content, msg.Form = as[string](content, "a string or an array of parts"), ContentText
	}
}

func parseCall(item *node) Call {
	id := item.get("id")
	call := Call{ID: id.text()}
	if call.ID == "" {
		id.fail(id.missing().teach("The tool message needs this id to say which call it answers. If a provider sends none, make one up."))
	}
	if length := utf8.RuneCountInString(call.ID); length > maxCallIDLength {
		id.fail(refuse(id.path(), codeTooLong, "Invalid '%s': string too long. The limit is %d characters, and it has %d.",
			id.path(), maxCallIDLength, length))
	}
	needFunctionType(item)
	function := item.need("function")
	call.Name = parseName(function.need("name"))
	arguments := function.get("arguments")
	if !arguments.set() {
		arguments.fail(arguments.missing().teach(`For a call with no arguments, send "{}". go-openai leaves an empty string out.`))
	}
	call.Arguments = arguments.text()
	call.Signature = item.get("extra_content").get("google").get("thought_signature").text()
	return call
}
