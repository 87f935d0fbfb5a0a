package main_test

import (
	"fmt"
	"testing"

	"example.com/agent-workbook/internal/agenttest"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

func text(words string) string { return fmt.Sprintf(`{"content":%q}`, words) }

func opening(index int, call mock.Call) string {
	return fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":%q,"type":"function","function":{"name":%q}}]}`, index, call.ID, call.Name)
}

func fragment(index int, arguments string) string {
	return fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"arguments":%q}}]}`, index, arguments)
}

// ask waits for the prompt, types a line, and waits for a request to stream the reply.
func ask(p *agenttest.Program) (string, []mock.Message) {
	p.Prints("> ")
	line := p.Question()
	p.Type(line)
	request := p.Request()
	if !request.Stream {
		p.Failf("The request does not ask for a stream. Call CreateChatCompletionStream.")
	}
	if sent := request.Messages; len(sent) == 0 || !user(line).Fits(sent[len(sent)-1]) {
		p.Failf("The request should end with the line that you just typed.")
	}
	return line, request.Messages
}

func TestExercise6_PrintsEachPieceAsItArrives(t *testing.T) {
	x := exercisetest.Begin(t)
	p := newDesk(x).Start()
	x.Why("The point of a stream is that the user reads the first words while the model writes the rest.")
	ask(p)
	city := x.City()
	p.Stream("", text("It is dry"), text(" in "+city[:2]), text(city[2:]))
	p.Prints("It is dry in " + city)
}

func TestExercise6_KeepsAStreamAsOneMessage(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("The pieces make one assistant message, which the next request needs. Some servers also send chunks that have no choices.")
	desk.Dialect = "azure"
	p := desk.Start()
	first, _ := ask(p)
	answer := p.Answer()
	second := p.Question()
	p.Say(second)
	p.Request(user(first), assistant(answer), user(second))
	p.Answer()
	p.Exits(0)
}

func TestExercise6_JoinsTheFragmentsOfEachCall(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("Only a call's first fragment has its id and name. After that, only the index says which call a fragment belongs to. Each reply counts from 0 again.")
	cities := x.Cities(2)
	desk.Write("a.txt", cities[0])
	desk.Write("b.txt", cities[1])
	p := desk.Start()
	line, _ := ask(p)
	a, b := desk.Call("read_file", "path", "a.txt"), desk.Call("read_file", "path", "b.txt")
	cut := 2 + x.IntN(10)
	p.Stream("tool_calls", text("I will look."),
		opening(0, a), fragment(0, a.Arguments[:cut]),
		opening(1, b), fragment(1, b.Arguments[:cut]),
		fragment(0, a.Arguments[cut:]), fragment(1, b.Arguments[cut:]))
	reply := mock.Reply{Content: "I will look.", ToolCalls: []mock.Call{a, b}}
	history := []agenttest.Want{user(line), assistant(reply), result(a, cities[0]), result(b, cities[1])}
	p.Request(history...)

	list := desk.Call("list_files")
	p.Reply(calls(list))
	p.Request(append(history, assistant(calls(list)), result(list, "a.txt", "b.txt"))...)
	p.Answer()
}

func TestExercise6_ReportsABrokenStream(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("A stream should end with io.EOF. After any other error you hold half an answer or half a call, so report it and exit with code 1.")
	p := desk.Start()
	ask(p)
	p.Say()
	p.Reply(mock.Reply{Content: "The first half arrives, and the second half of this reply never does.", Cut: true})
	p.Exits(1)
}

func TestExercise6_CtrlCStopsOnlyTheReply(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("Before any Ctrl-C, an ordinary turn must work.")
	p := desk.Start()
	first, _ := ask(p)
	answer := p.Answer()
	half := desk.Call("read_file")
	ask(p)
	for _, moment := range []struct {
		name   string
		deltas []string
	}{
		{"in the middle of a text", []string{text("Well,")}},
		{"before the first chunk", nil},
		{"in the middle of a call", []string{opening(0, half), fragment(0, `{"pa`), text("Well,")}},
	} {
		x.Why("Here Ctrl-C comes " + moment.name + ". Close the stream, or the model goes on writing at your cost. Then prompt again, with a history that a server accepts and that has the finished turns.")
		if moment.deltas != nil {
			p.Stream("", moment.deltas...)
			p.Prints("Well,")
		}
		p.Interrupt()
		p.HangsUp()
		if _, sent := ask(p); len(sent) < 3 || !user(first).Fits(sent[0]) || !assistant(answer).Fits(sent[1]) {
			p.Failf("The first turn had finished before Ctrl-C, but the request no longer starts with it.")
		}
	}
	p.Answer()
	p.Say()
	p.Exits(0)
}

func TestExercise6_CtrlCAtThePromptEndsTheProgram(t *testing.T) {
	x := exercisetest.Begin(t)
	p := newDesk(x).Start()
	x.Why("At the prompt there is no reply to stop, so Ctrl-C should end the program, as it ends any other.")
	ask(p)
	p.Answer()
	p.Prints("> ")
	p.Interrupt()
	p.Ends()
}

func TestExercise6_StillWorksAsInLesson00(t *testing.T) {
	x := exercisetest.Begin(t)
	newDesk(x).StillAnAgent()
}
