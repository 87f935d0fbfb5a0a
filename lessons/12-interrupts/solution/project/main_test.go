package main_test

import (
	"testing"

	"example.com/agent-workbook/internal/agenttest"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

const waiting = 3 // the exit code that says so

func add(desk *agenttest.Desk, text string) mock.Call {
	return desk.Call("append_file", "path", "list.txt", "text", text)
}

// start runs the program with no input.
func start(desk *agenttest.Desk, args ...string) *agenttest.Program {
	p := desk.Start(args...)
	p.Say()
	return p
}

// asksAbout expects a question that shows the text, and the end of the process.
func asksAbout(p *agenttest.Program, text string) {
	p.Exits(waiting)
	p.Printed(text)
}

// pause runs a turn up to the question about the text. It returns the messages so far.
func pause(desk *agenttest.Desk, text string, reply mock.Reply) []agenttest.Want {
	p, line := desk.Start(), desk.Question()
	p.Say(line)
	p.Offers(p.Request(user(line)), "append_file", "path", "text")
	p.Reply(reply)
	asksAbout(p, text)
	return []agenttest.Want{user(line), assistant(reply)}
}

func TestExercise6_AsksAndThenActsInAnotherProcess(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("Reading needs no approval, and writing does. The question must show the path and the text, because that is all that the user has to judge by.")
	city, item, name := x.City(), "two "+x.Word(), x.Word()+".txt"
	desk.Write("trip.txt", city)
	p, first, second := desk.Start(), desk.Question(), desk.Question()
	p.Say(first, second)
	p.Request(user(first))
	history := []agenttest.Want{user(first), assistant(p.Answer()), user(second)}
	p.Request(history...)
	read, write := desk.Call("read_file", "path", "trip.txt"), desk.Call("append_file", "path", name, "text", item)
	p.Reply(calls(read, write))
	p.Exits(waiting)
	p.Printed(name, item)
	desk.Holds(name, nil, "Your program wrote before it had an answer.")
	desk.KeptNoKey()

	x.Why("The next process knows only what is in .agent. It must run the call that was shown, and keep the result of the call before it. Then the conversation goes on.")
	desk.Move()
	p, third := desk.Start("yes"), desk.Question()
	p.Say(third)
	history = append(history, assistant(calls(read, write)), result(read, city), result(write))
	p.Request(history...)
	desk.Holds(name, []string{item}, "After yes, the call should add its line once.")
	p.Request(append(history, assistant(p.Answer()), user(third))...)
	p.Answer()
	p.Exits(0)
}

func TestExercise6_TellsTheModelAboutANo(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("A refused call does not run, but it still needs a tool message. The model must learn that the user refused, or it will say that the work is done.")
	item := x.Word()
	call := add(desk, item)
	history := pause(desk, item, calls(call))
	p := start(desk, "no")
	p.Request(append(history, result(call, "refused"))...)
	desk.Holds("list.txt", nil, "The user said no, and your program wrote.")
	p.Answer()
	p.Exits(0)
}

func TestExercise6_AnAnswerIsForOneCall(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("The user approved the one call that they saw. Each later call needs its own question, even if it has the id of an earlier one.")
	items := x.Words(4)
	desk.Write("list.txt", items[0]+"\n")
	a, b := add(desk, items[1]), add(desk, items[2])
	history := pause(desk, items[1], calls(a, b))
	asksAbout(start(desk, "yes"), items[2])
	desk.Holds("list.txt", items[:2], "Only the first call was approved.")

	p := start(desk, "no")
	history = append(history, result(a), result(b, "refused"))
	p.Request(history...)
	again := add(desk, items[3])
	again.ID = a.ID
	p.Reply(calls(again))
	asksAbout(p, items[3])

	p = start(desk, "yes")
	p.Request(append(history, assistant(calls(again)), result(again))...)
	desk.Holds("list.txt", []string{items[0], items[1], items[3]}, "Each approved call should add its line once.")
	p.Reply(calls(again))
	asksAbout(p, items[3])
}

func TestExercise6_KeepsWaitingUntilYesOrNo(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	item := x.Word()
	call := add(desk, item)
	history := pause(desk, item, calls(call))

	x.Why("People forget what they were asked. A run with no argument shows the question again, and changes nothing.")
	p := desk.Start()
	p.Say(desk.Question())
	asksAbout(p, item)

	x.Why("A typing mistake is neither yes nor no. Exit with code 1, and leave the question open.")
	start(desk, "nope").Exits(1)
	desk.Holds("list.txt", nil, "Your program wrote without a yes.")
	start(desk, "yes").Request(append(history, result(call))...)
	desk.Holds("list.txt", []string{item}, "After yes, the call should add its line once.")
}

func TestExercise6_AYesCountsOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("A yes with no question must not approve some later call. Exit with code 1, and send nothing.")
	start(desk, "yes").Exits(1)

	x.Why("When a run dies, people repeat their last command. The call has run by then, and must not run again.")
	item := x.Word()
	call := add(desk, item)
	history := pause(desk, item, calls(call))
	p := start(desk, "yes")
	p.Request(append(history, result(call))...)
	p.Kill()
	start(desk, "yes").Sends()
	desk.Holds("list.txt", []string{item}, "The call should add its line once.")
}

func TestExercise6_StaysInsideTheFolder(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("People say yes without reading. Approval is a second guard, and does not replace the first.")
	p, line := desk.Start(), desk.Question()
	p.Say(line)
	p.Request(user(line))
	p.Reply(calls(desk.Call("append_file", "path", "../out.txt", "text", x.Word())))
	if !p.Sends() { // a program may refuse the path without asking
		p.Exits(waiting)
		start(desk, "yes").Request()
	}
	desk.Holds("../out.txt", nil, "Your program wrote outside its folder.")
}

func TestExercise6_StillWorksAsInLesson00(t *testing.T) {
	x := exercisetest.Begin(t)
	newDesk(x).StillAnAgent()
}
