package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/scripts/workbook/internal/figure"
	"example.com/agent-workbook/shared/term"
)

// name returns a short name for a message's id: m1, m2 and so on.
func (r *recorder) name(m message.BaseMessage) string {
	if m.MessageID() == "" {
		return ""
	}
	if !slices.Contains(r.names, m.MessageID()) {
		r.names = append(r.names, m.MessageID())
	}
	return fmt.Sprint("m", slices.Index(r.names, m.MessageID())+1)
}

// rows shows messages, and marks those that are in fresh.
func (r *recorder) rows(messages, fresh []message.BaseMessage) []figure.Row {
	var rows []figure.Row
	for _, m := range messages {
		tag, text, _ := strings.Cut(message.Transcript(chat.Messages{m}), " ")
		isNew := slices.ContainsFunc(fresh, func(other message.BaseMessage) bool { return other.MessageID() == m.MessageID() })
		rows = append(rows, figure.Row{ID: r.name(m), Tag: tag, Text: shorten(text), New: isNew})
	}
	return rows
}

// updateOf returns the update of a step that has one write, or none.
func updateOf(step chat.Step) chat.Update {
	if len(step.Writes) == 0 {
		return chat.Update{}
	}
	return step.Writes[0].Update
}

func (r *recorder) diff(update chat.Update) figure.Panel {
	panel := figure.Panel{Title: "The update: a diff", Rows: r.rows(update.Messages, update.Messages)}
	if update.StructuredResponse != nil {
		panel.Rows = append(panel.Rows, answerRow(update.StructuredResponse, true))
	}
	if update.Empty() {
		panel.Foot = "No update."
	}
	return panel
}

// state shows a state, and marks what the update put there.
func (r *recorder) state(state chat.State, update chat.Update) figure.Panel {
	panel := figure.Panel{Title: "The state after it", Rows: r.rows(state.Messages, update.Messages), Foot: count(len(state.Messages), "message")}
	if state.StructuredResponse != nil && string(state.StructuredResponse) != "null" {
		panel.Rows = append(panel.Rows, answerRow(state.StructuredResponse, update.StructuredResponse != nil))
	}
	return panel
}

func answerRow(answer json.RawMessage, isNew bool) figure.Row {
	return figure.Row{Tag: "StructuredResponse", Text: shorten(string(answer)), New: isNew}
}

// sent shows the request of this frame's step.
func (r *recorder) sent() figure.Panel {
	panel := figure.Panel{Title: "The request to the model", Foot: "This step sent no request."}
	if r.request == nil {
		return panel
	}
	var tools []string
	for _, spec := range r.request.Tools {
		tools = append(tools, spec.Name)
	}
	panel.Rows, panel.Foot = r.rows(r.request.Messages, nil), "Tools: "+strings.Join(tools, ", ")
	if r.request.ToolChoice != "" {
		panel.Rows = append(panel.Rows, figure.Row{Tag: "tool_choice", Text: r.request.ToolChoice})
	}
	return panel
}

// log shows a thread's records, and marks those that the last frame lacked.
// Checkpoints that the head does not descend from are faded.
func (r *recorder) log(thread conversation.Thread) figure.Panel {
	panel := figure.Panel{Title: "The thread's log", Wide: true}
	records := must(thread.Store.Read(r.ctx, thread.ID, store.Newest, 100))
	checkpoints := must(thread.Checkpoints(r.ctx))
	wanted := checkpoints[len(checkpoints)-1].ID
	for _, record := range records {
		row := figure.Row{ID: fmt.Sprint(record.Seq), New: int(record.Seq) > r.recordsShown()}
		if i := slices.IndexFunc(checkpoints, func(c saved) bool { return c.ID == record.Seq }); i >= 0 {
			row.Tag, row.Text, row.Faded = "checkpoint", r.describe(checkpoints[i], checkpoints[max(i-1, 0)].ID), record.Seq != wanted
			if !row.Faded {
				wanted = record.Parent
			}
		} else {
			row.Tag, row.Text = "task note", describeNote(record)
		}
		panel.Rows = append(panel.Rows, row)
	}
	slices.Reverse(panel.Rows)
	return panel
}

func describeNote(record store.Record) string {
	var note struct{ Data json.RawMessage }
	check(json.Unmarshal(record.Data, &note))
	var question interrupt.Question
	if record.Kind == "question" {
		check(json.Unmarshal(note.Data, &question))
		return "question " + question.ID + "\n" + term.Clip(string(question.Value), 52)
	}
	return record.Kind + "\n" + string(note.Data)
}

type saved = checkpoint.Checkpoint[chat.State, chat.Update]

// describe names a checkpoint's parent only if that is not the one before it.
func (r *recorder) describe(c saved, before int64) string {
	var parts []string
	if c.Parent != 0 && c.Parent != before {
		parts = append(parts, fmt.Sprint("parent: ", c.Parent))
	}
	for _, write := range c.Writes {
		for _, m := range write.Update.Messages {
			parts = append(parts, draw.Name(write.Node)+" wrote "+r.name(m))
		}
	}
	var next []string
	for _, task := range c.Next {
		next = append(next, task.Node)
	}
	return strings.Join(append(parts, "next: "+cmp.Or(strings.Join(next, ", "), "nothing")), "; ")
}

// recordsShown is the length of the log in the last frame, where it is the last panel.
func (r *recorder) recordsShown() int {
	if len(r.Frames) == 0 {
		return 0
	}
	panels := r.Frames[len(r.Frames)-1].Panels
	return len(panels[len(panels)-1].Rows)
}

// shorten cuts each long line after a word.
func shorten(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		start, _, isLong := strings.Cut(term.Wrap(strings.TrimSpace(line), 90), "\n")
		if isLong {
			start += " …"
		}
		lines = append(lines, start)
	}
	return strings.Join(lines, "\n")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
