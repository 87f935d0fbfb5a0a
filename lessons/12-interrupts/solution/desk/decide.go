package desk

import (
	"encoding/json"
	"fmt"
	"strings"

	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
	"example.com/agent-workbook/shared/program"
)

// A decider gets a decision on one call, or false to leave it for later.
type decider func(approval.Request) (approval.Decision, bool)

// typed asks the person at the terminal. Only a clear yes approves.
func typed(s *program.Session) decider {
	ended := false // a terminal can be read again after Ctrl-D, but its user has left
	read := func(prompt string) (line string, ok bool) {
		if !ended {
			line, ok = s.ReadLine(prompt)
			ended = !ok
		}
		return line, ok
	}
	return func(request approval.Request) (approval.Decision, bool) {
		for {
			line, ok := read("[a]pprove, [e]dit, [r]eject or [l]ater? ")
			if !ok {
				return approval.Decision{}, false
			}
			switch strings.ToLower(line) {
			case "a", "approve", "y", "yes":
				return approval.Decision{Approve: true}, true
			case "e", "edit":
				return edit(request, read)
			case "r", "reject", "n", "no":
				reason, _ := read("reason (Enter for none): ")
				return approval.Decision{Reason: reason}, true
			case "l", "later":
				return approval.Decision{}, false
			}
			fmt.Fprintf(s.Err, "%.40q is not a choice. Type a, e, r or l.\n", line)
		}
	}
}

// edit asks for each of an alert's arguments. An empty line keeps the model's.
func edit(request approval.Request, read func(prompt string) (string, bool)) (approval.Decision, bool) {
	a := alertIn(request)
	for _, field := range []struct {
		name  string
		value *string
	}{{"city", &a.City}, {"message", &a.Message}} {
		line, ok := read(fmt.Sprintf("%s (Enter keeps %q): ", field.name, *field.value))
		if !ok {
			return approval.Decision{}, false
		}
		if line != "" {
			*field.value = line
		}
	}
	if a == alertIn(request) {
		return approval.Decision{Approve: true}, true
	}
	return approveAs(a), true
}

// scripted stands in for a person in the demonstration. It approves the first
// alert, edits the second and rejects the third.
func scripted(s *program.Session) decider {
	asked := 0
	return func(request approval.Request) (approval.Decision, bool) {
		out := console.NewPrinter(s.Out)
		switch asked++; asked {
		case 1:
			out.Row("you", "approve")
			return approval.Decision{Approve: true}, true
		case 2:
			a := alertIn(request)
			a.Message = "Gales tonight."
			out.Row("you", "edit the message: "+a.Message)
			return approveAs(a), true
		case 3:
			out.Row("you", "reject: It is only drizzle.")
			return approval.Decision{Reason: "It is only drizzle."}, true
		}
		return approval.Decision{}, false // a live model might ask for ever
	}
}

func alertIn(request approval.Request) (a alert.Alert) {
	_ = json.Unmarshal(request.Args, &a) // what the model got wrong is left empty, to be filled in
	return a
}

func approveAs(a alert.Alert) approval.Decision {
	city, _ := json.Marshal(a.City) // a string always encodes
	message, _ := json.Marshal(a.Message)
	return approval.Decision{Approve: true, Args: map[string]json.RawMessage{"city": city, "message": message}}
}
