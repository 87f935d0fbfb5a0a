package provider

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// Fragment is a piece of a tool call. A field that the server left out, or sent
// as null, is empty.
type Fragment struct {
	Index     *int
	ID, Name  string
	Arguments string
	Opaque    json.RawMessage // what the server wants back with this call
}

// Draft is all that had arrived when a response ended, well or badly.
type Draft struct {
	Content      string // may open with a <think> block
	Reasoning    string // from a field of its own
	Calls        []message.ToolCall
	Usage        message.Usage
	FinishReason string
	Done         bool // [DONE] arrived, or the response was one plain body
}

// collector gathers the chunks of one response.
type collector struct {
	content, reasoning strings.Builder
	fragments          []Fragment
	usage              message.Usage
	finish             string
	done               bool
	note               origin
	progress           int // grows whenever the reply does
	gate               gate
}

// finishReasons gives the usual word for those that mean a reply is not whole.
var finishReasons = map[string]string{
	"length": "length", "max_tokens": "length", "model_length": "length",
	"error": "error", "insufficient_system_resource": "error",
}

func (c *collector) add(next *chunk) {
	c.usage = cmp.Or(next.Usage, next.Groq.Usage, c.usage)
	if len(next.Choices) == 0 {
		return
	}
	choice := next.Choices[0]
	if reason := string(choice.FinishReason); reason != "" && finishReasons[c.finish] == "" {
		c.finish = cmp.Or(finishReasons[strings.ToLower(reason)], reason)
	}
	switch {
	case choice.Message != nil && c.progress == 0: // later on, it repeats the deltas
		c.addDelta(choice.Message)
		c.keepCallsApart()
		if c.progress > 0 || choice.Delta == nil {
			break
		}
		fallthrough
	case choice.Delta != nil:
		c.addDelta(choice.Delta)
	}
}

func (c *collector) addDelta(d *delta) {
	said := cmp.Or(d.Content.text, string(d.Refusal))
	thought := cmp.Or(string(d.ReasoningContent), string(d.Reasoning), d.Content.thinking)
	c.content.WriteString(said)
	c.reasoning.WriteString(thought)
	c.progress += len(said) + len(thought) + len(d.ReasoningDetails)
	c.note.ReasoningContent = c.note.ReasoningContent || d.ReasoningContent != ""
	c.note.Details = append(c.note.Details, d.ReasoningDetails...)
	for _, call := range d.ToolCalls {
		f := Fragment{Index: call.Index, ID: string(call.ID), Name: string(call.Function.Name), Arguments: string(call.Function.Arguments)}
		if !isBlank(call.Extra) {
			f.Opaque = call.Extra
		}
		if f.Index != nil || f.ID != "" || f.Name != "" || f.Arguments != "" || f.Opaque != nil {
			c.fragments = append(c.fragments, f)
			c.progress++
		}
	}
}

// keepCallsApart suits a whole message, whose calls are not fragments: two with
// one index or one id are still two.
func (c *collector) keepCallsApart() {
	seen := map[string]bool{}
	for i := range c.fragments {
		f := &c.fragments[i]
		if f.Index = new(i); seen[f.ID] {
			f.ID = ""
		}
		seen[f.ID] = true
	}
}

func (c *collector) draft() Draft {
	usage := c.usage
	usage.TotalTokens = cmp.Or(usage.TotalTokens, usage.PromptTokens+usage.CompletionTokens)
	calls := slices.DeleteFunc(JoinCalls(c.fragments), func(call message.ToolCall) bool {
		return call.ID+call.Name+call.InvalidArgs == "" && string(call.Args) == "{}" // an index and no more
	})
	return Draft{c.content.String(), c.reasoning.String(), calls, usage, c.finish, c.done}
}

// gate keeps a <think> block out of the tokens. Either tag can be split between
// chunks, so it holds content back until it knows where the text starts.
type gate struct {
	phase int
	at    int // the content before this has been dealt with
	shown int // bytes of text let through
}

const (
	undecided = iota
	thinking
	afterThinking
	speaking
)

// pass takes all the content so far, and returns the text that is new in it.
func (g *gate) pass(content string) string {
	const opening, closing = "<think>", "</think>"
	for {
		rest := content[g.at:]
		trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
		switch g.phase {
		case undecided:
			g.at = len(content) - len(trimmed)
			switch {
			case strings.HasPrefix(trimmed, opening):
				g.phase = thinking
			case strings.HasPrefix(opening, trimmed):
				return ""
			default:
				g.phase, g.at = speaking, 0
			}
		case thinking:
			end := strings.Index(rest, closing)
			if end < 0 {
				g.at = max(g.at, len(content)-len(closing))
				return ""
			}
			g.phase, g.at = afterThinking, g.at+end+len(closing)
		case afterThinking:
			if g.at = len(content) - len(trimmed); trimmed == "" {
				return ""
			}
			g.phase = speaking
		default:
			g.at, g.shown = len(content), g.shown+len(rest)
			return rest
		}
	}
}
