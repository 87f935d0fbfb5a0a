package desk

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"strings"

	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
)

// Options holds the flags with which a user answers questions.
type Options struct {
	Answers interrupt.Answers // from -approve, -reject and -answer
	Later   bool              // -later
}

// AddFlags offers those flags, bound to o.
func (o *Options) AddFlags(flags *flag.FlagSet) {
	flags.Func("approve", "approve the call that question `ID` is about", func(id string) error { return o.answer(id, `{"approve":true}`) })
	flags.Func("reject", "reject the call that question `ID` is about", func(id string) error { return o.answer(id, `{"approve":false}`) })
	flags.Func("answer", "answer in full, as `ID=JSON`, with the keys approve, args and reason; like -approve and -reject, it can be repeated", func(pair string) error {
		id, answer, ok := strings.Cut(pair, "=")
		if !ok {
			return errors.New(`write it as ID=JSON, such as '2.0/approve={"approve":true}'`)
		}
		return o.answer(id, answer)
	})
	flags.BoolVar(&o.Later, "later", false, "never ask at the terminal: print the questions, and leave them waiting")
}

func (o *Options) answer(id, answer string) error {
	if _, twice := o.Answers[id]; twice {
		return fmt.Errorf("question %q has two answers: give one", id)
	}
	if o.Answers == nil {
		o.Answers = interrupt.Answers{}
	}
	o.Answers[id] = json.RawMessage(answer)
	return nil
}
