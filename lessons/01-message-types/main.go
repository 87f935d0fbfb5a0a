// Lesson 01's program puts each of the three forms of a message to work.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

func main() { lesson().Main() }

func lesson() program.Program {
	var showNaive bool
	return program.Program{
		Name:  "01-message-types",
		About: "Shows messages as a page sends them, as a database keeps them and as the agent holds them. It gets further with each exercise that you solve.",
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&showNaive, "naive", false, "show two simpler designs going wrong")
		},
		Run: func(_ context.Context, s *program.Session) error {
			switch {
			case showNaive && !s.Demo:
				return program.Usagef("-naive takes no turns")
			case showNaive:
				return naive(s)
			case s.Demo:
				return demonstrate(s)
			}
			return showTurns(s)
		},
	}
}

// showTurns builds each form by hand. Lesson 02 converts one into the next.
func showTurns(s *program.Session) error {
	for i, turn := range s.Args {
		id := fmt.Sprint("m", i+1)
		page := message.ChatMessage{ID: id, Role: message.RoleUser, Content: turn}
		if err := page.Validate(); err != nil {
			return err
		}
		pageJSON, err := json.Marshal(page)
		if err != nil {
			return err
		}
		storedJSON, err := json.Marshal(message.SerializedMessage{ID: id, Type: message.TypeHuman, Content: message.Text(turn)})
		if err != nil {
			return err
		}
		runtime := message.Human(turn).WithID(id)
		if i > 0 {
			s.Println()
		}
		s.Printf("%s", term.Table([][]string{
			{"page", string(pageJSON)},
			{"stored", string(storedJSON)},
			{"runtime", fmt.Sprintf("a %T whose Text() is %q", runtime, runtime.Text())},
		}))
	}
	return nil
}
