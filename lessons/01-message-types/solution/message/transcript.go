package message

import (
	"cmp"
	"fmt"
	"strings"
)

// Transcript shows runtime messages as people read them: one line for each
// text, call and result. It leaves out message ids, which are random.
func Transcript(history []BaseMessage) string { return transcript(views(history), false) }

// TranscriptWithIDs is Transcript with each message's id in front.
func TranscriptWithIDs(history []BaseMessage) string { return transcript(views(history), true) }

// StoredTranscript is Transcript for stored messages.
func StoredTranscript(history []SerializedMessage) string { return transcript(history, false) }

// StoredTranscriptWithIDs is TranscriptWithIDs for stored messages.
func StoredTranscriptWithIDs(history []SerializedMessage) string { return transcript(history, true) }

// views copies out just what a transcript shows.
func views(history []BaseMessage) []SerializedMessage {
	all := make([]SerializedMessage, len(history))
	for i, m := range history {
		if m == nil {
			all[i].Type = "nil"
			continue
		}
		view := SerializedMessage{ID: m.MessageID(), Type: m.Type(), Content: Text(m.Text())}
		switch m := m.(type) {
		case HumanMessage:
			view.Content = m.Content
		case AIMessage:
			view.ToolCalls = m.ToolCalls
		case ToolMessage:
			view.ToolCallID, view.IsError = m.ToolCallID, m.IsError
		}
		all[i] = view
	}
	return all
}

func transcript(history []SerializedMessage, withIDs bool) string {
	if len(history) == 0 {
		return "(no messages)"
	}
	rows := make([]string, len(history))
	for i, m := range history {
		label := fmt.Sprintf("%-7s", m.Type)
		if withIDs {
			label = fmt.Sprintf("%-4s ", cmp.Or(m.ID, "-")) + label
		}
		indent := "\n" + strings.Repeat(" ", len(label))
		rows[i] = label + strings.ReplaceAll(body(m), "\n", indent)
	}
	return strings.Join(rows, "\n")
}

func body(m SerializedMessage) string {
	var lines []string
	if text := m.Content.String(); text != "" {
		lines = append(lines, text)
	}
	for _, part := range m.Content.Parts {
		if part.Type == PartImage {
			lines = append(lines, fmt.Sprintf("[image %.60s]", part.URL))
		}
	}
	for _, call := range m.ToolCalls {
		lines = append(lines, fmt.Sprintf("%s %s %s", cmp.Or(call.ID, "(no id)"), call.Name, cmp.Or(call.InvalidArgs, string(call.Args))))
	}
	text := cmp.Or(strings.Join(lines, "\n"), "(empty)")
	if m.Type != TypeTool {
		return text
	}
	if m.IsError {
		text = "(failed) " + text
	}
	return cmp.Or(m.ToolCallID, "(no call id)") + " " + text
}
