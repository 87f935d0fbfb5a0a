// Lesson 02's program shows one conversation in every form, and can ask the
// model to carry it on.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"unicode/utf8"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/02-conversions/solution/history"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

func main() { lesson().Main() }

func lesson() program.Program {
	var showNaive, reply bool
	var say string
	return program.Program{
		Name:  "02-conversions",
		Takes: program.OneFile,
		About: "Shows a conversation as page, stored, runtime and wire messages. With -json it prints one array of stored messages.\n\n" +
			"FILE holds page, stored or OpenAI messages, or either of LangChain's dumps: in an array, as JSON Lines, or under \"messages\". Use - for standard input.",
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&showNaive, "naive", false, "send a stored message to the server as it is")
			flags.BoolVar(&reply, "reply", false, "send the file's conversation to the model, and add its reply")
			flags.StringVar(&say, "say", "", "say `TEXT` to the model, after the file's conversation if there is one")
		},
		Run: func(ctx context.Context, s *program.Session) error {
			saying := s.IsSet("say")
			switch {
			case !utf8.ValidString(say):
				return program.Usagef("-say is not UTF-8 text; check your terminal's encoding")
			case showNaive && (!s.Demo || saying || s.JSON):
				return program.Usagef("-naive takes no file and no -say, and prints no JSON")
			case showNaive:
				return naive(ctx, s)
			}
			stored, err := load(s)
			if err != nil {
				return err
			}
			if saying {
				said, err := convert.SerializeMessages([]message.ChatMessage{{Role: message.RoleUser, Content: say}})
				if err != nil {
					return fmt.Errorf("-say: %w", err)
				}
				stored = append(stored, said...)
			}
			if err := showForms(s, stored); err != nil {
				return err
			}
			if s.Demo || reply || saying {
				answer, err := ask(ctx, s, stored)
				if err != nil {
					return err
				}
				stored = append(stored, answer)
			} else if s.Live {
				fmt.Fprintln(s.Err, "Nothing was sent to the model. To send the file, add -reply.")
			}
			s.Emit(stored)
			return nil
		},
	}
}

func load(s *program.Session) ([]message.SerializedMessage, error) {
	switch {
	case s.Demo && s.IsSet("say"):
		return nil, nil
	case s.Demo:
		return convert.SerializeMessages([]message.ChatMessage{
			{ID: "m1", Role: message.RoleUser, Content: "My name is Ada."},
			{ID: "m2", Role: message.RoleAssistant, Content: "Ice to meet you!"},
			{ID: "m3", Role: message.RoleUser, Content: "What is my name?"},
		})
	case s.Args[0] == "-":
		return history.Read(s.Stdin())
	}
	stored, err := history.ReadFile(s.Args[0])
	if _, cannotOpen := errors.AsType[*fs.PathError](err); cannotOpen {
		return nil, fmt.Errorf("%w\nThis program's argument is a file of messages. To type a question, put -say before it", err)
	}
	return stored, err
}

func showForms(s *program.Session, stored []message.SerializedMessage) error {
	if s.JSON {
		return nil
	}
	if err := showJSON(s, "page", convert.DeserializeMessages(stored)); err != nil {
		return err
	}
	if err := showJSON(s, "\nstored", stored); err != nil {
		return err
	}
	runtime, err := convert.ToRuntimeMessages(stored)
	if err != nil {
		return err
	}
	s.Printf("\nruntime\n%s\n", term.Indent(message.TranscriptWithIDs(runtime), "  "))
	sent, err := convert.Each(runtime, wire.ToWire)
	if err != nil {
		return err
	}
	return showJSON(s, "\nwire", sent)
}

func showJSON[M any](s *program.Session, title string, messages []M) error {
	const longest = 400 // columns; an embedded image can take millions
	s.Println(title)
	for _, m := range messages {
		data, err := json.Marshal(m)
		if err != nil {
			return err
		}
		s.Printf("  %s\n", term.Clip(string(data), longest))
	}
	return nil
}

// ask takes a history all the way to the model, and brings the reply back.
func ask(ctx context.Context, s *program.Session, stored []message.SerializedMessage) (message.SerializedMessage, error) {
	runtime, err := convert.ToRuntimeMessages(stored)
	if err != nil {
		return message.SerializedMessage{}, err
	}
	client := wire.New(s.Endpoint.Config())
	reply, err := client.Ask(ctx, llm.Request{Messages: runtime})
	if err != nil {
		return message.SerializedMessage{}, err
	}
	s.Printf("\nreply\n%s\n", term.Indent(message.Transcript([]message.BaseMessage{reply}), "  "))
	s.Printf("  (%d tokens read, %d written, finish reason %q)\n", reply.Usage.PromptTokens, reply.Usage.CompletionTokens, reply.FinishReason)
	return convert.FromRuntime(reply.Identified())
}
