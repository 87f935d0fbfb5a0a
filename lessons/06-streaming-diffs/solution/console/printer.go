package console

import (
	"fmt"
	"io"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/term"
)

// Printer shows the events of one run to people.
type Printer struct {
	out    io.Writer
	typing string // the label of the line that tokens are being added to
}

// NewPrinter returns a Printer that writes to out, which must make text safe
// for a terminal, as a program.Session's Out does.
func NewPrinter(out io.Writer) *Printer { return &Printer{out: out} }

// Print shows one event under the name of its node.
func (p *Printer) Print(event chatstream.Event) {
	switch event.Mode {
	case stream.Updates:
		p.transcript(event.Node, Describe(event.Update))
	case stream.Values:
		state := event.State
		p.transcript("state", Describe(chat.Update{Messages: state.Messages, StructuredResponse: state.StructuredResponse, Summary: state.Summary}))
	case stream.Tokens:
		if p.typing != label(event.Node) {
			p.EndLine()
			p.typing = label(event.Node)
			fmt.Fprint(p.out, p.typing)
		}
		fmt.Fprint(p.out, event.Text)
	case stream.Progress:
		p.Row(event.Node, "("+event.Text+")")
	default:
		p.Row(event.Node, string(event.Data))
	}
}

// Row prints text under a name, in the same columns as events.
func (p *Printer) Row(name, text string) {
	p.EndLine()
	fmt.Fprintln(p.out, session.Hang(label(name), text, 0))
}

// EndLine ends a line of tokens, if one is open.
func (p *Printer) EndLine() {
	if p.typing != "" {
		fmt.Fprintln(p.out)
		p.typing = ""
	}
}

func (p *Printer) transcript(name, text string) {
	p.EndLine()
	fmt.Fprintln(p.out, session.Hang(label(name), text, session.TypeWidth))
}

func label(name string) string { return term.Pad(term.Line(name), 6) + " " }

// Describe returns an update as a transcript, with its other fields below.
func Describe(update chat.Update) string {
	var lines []string
	if len(update.Messages) > 0 {
		lines = append(lines, message.Transcript(update.Messages))
	}
	if update.StructuredResponse != nil {
		lines = append(lines, "structured_response "+string(update.StructuredResponse))
	}
	if update.Summary != nil {
		lines = append(lines, "summary "+strings.ReplaceAll(update.Summary.Text, "\n", " "))
	}
	if len(lines) == 0 {
		return "(nothing)"
	}
	return strings.Join(lines, "\n")
}
