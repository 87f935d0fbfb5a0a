package main_test

import (
	"strings"
	"testing"

	"example.com/agent-workbook/internal/agenttest"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

func TestExercise6_AppendsToAFile(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("append_file adds the text and a line break to a file inside the folder, and makes the file if it is missing.")
	words, line := x.Words(3), desk.Question()
	desk.Write("old.txt", words[0]+"\n")
	p := desk.Start()
	p.Say(line)
	p.Offers(p.Request(user(line)), "append_file", "path", "text")
	old := desk.Call("append_file", "path", "old.txt", "text", words[1])
	fresh := desk.Call("append_file", "path", "new.txt", "text", words[2])
	outside := desk.Call("append_file", "path", "../out.txt", "text", words[2])
	p.Reply(calls(old, fresh, outside))
	p.Request(user(line), assistant(calls(old, fresh, outside)), result(old), result(fresh), result(outside))
	desk.Holds("old.txt", words[:2], "The text should follow what the file held.")
	desk.Holds("new.txt", words[2:], "A missing file should be made.")
	desk.Holds("../out.txt", nil, "Your program wrote outside its folder.")
	p.Answer()
	p.Exits(0)
}

func TestExercise6_RemembersAcrossRuns(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("Each run goes on with the same conversation: every message, once and in order, whatever its length or its characters. All of it lives in .agent.")
	var history []agenttest.Want
	for _, text := range []string{x.City(), "Say \"olá\".\n\n\tC:\\new 雨", strings.Repeat(x.Word()+" ", 30_000) + x.City()} {
		desk.Write("notes.txt", text)
		p, line := desk.Start(), desk.Question()
		p.Say(line)
		history = append(history, user(line))
		p.Request(history...)
		call := desk.Call("read_file", "path", "notes.txt")
		p.Reply(calls(call))
		history = append(history, assistant(calls(call)), result(call, text))
		p.Request(history...)
		history = append(history, assistant(p.Answer()))
		p.Exits(0)
		desk.KeptNoKey()
		desk.Move()
	}
	p, line := desk.Start(), desk.Question()
	p.Say(line)
	p.Request(append(history, user(line))...)
}

func TestExercise6_DoesNotRepeatAFinishedTurn(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("A killed program runs no deferred function. By the time that it prompts for the next line, the turn must be saved, and the next run must not ask the model about it again.")
	p, first, second := desk.Start(), desk.Question(), desk.Question()
	p.Type(first)
	p.Request(user(first))
	answer := p.Answer()
	p.Prints("> ")
	p.Kill()

	p = desk.Start()
	p.Say()
	p.Exits(0)

	p = desk.Start()
	p.Say(second)
	p.Request(user(first), assistant(answer), user(second))
}

func TestExercise6_FinishesATurnBeforeTheNextLine(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("The user has asked, and should not have to ask again. After a kill or a failed request, the next run finishes that turn before it reads a line.")
	p, first, second := desk.Start(), desk.Question(), desk.Question()
	p.Type(first)
	p.Request(user(first))
	p.Kill()

	p = desk.Start()
	p.Say()
	p.Request(user(first))
	p.Reply(mock.Reply{Status: 401, Error: "This key has expired."})
	p.Exits(1)

	p = desk.Start()
	p.Say(second)
	p.Request(user(first))
	answer := p.Answer()
	p.Request(user(first), assistant(answer), user(second))
	p.Answer()
	p.Exits(0)
}

func TestExercise6_DoesNotRepeatAToolAfterAKill(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("A tool that has finished has changed the world. The next run must send its saved result, and not run it again. A new call must still run, even if it looks like an old one.")
	p, line, item := desk.Start(), desk.Question(), x.Word()
	p.Say(line)
	history := []agenttest.Want{user(line)}
	p.Request(history...)
	call := desk.Call("append_file", "path", "list.txt", "text", item)
	var added []string
	for range 2 { // some servers number the calls afresh in each reply
		p.Reply(calls(call))
		history = append(history, assistant(calls(call)), result(call))
		added = append(added, item)
		p.Request(history...)
		p.Kill()

		p = desk.Start()
		p.Say()
		p.Request(history...)
		desk.Holds("list.txt", added, "Each call should add its line exactly once.")
	}
	p.Answer()
	p.Exits(0)
}

func TestExercise6_CarriesOnBetweenTwoCalls(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("A kill can come in the middle of one reply's calls. Those that had finished must not run again, and those that had not begun must still run.")
	p, line, items := desk.Start(), desk.Question(), x.Words(2)
	p.Say(line)
	p.Request(user(line))
	before := desk.Call("append_file", "path", "list.txt", "text", items[0])
	slow := desk.Call("read_file", "path", "slow.txt")
	after := desk.Call("append_file", "path", "list.txt", "text", items[1])
	p.KillWhileReading("slow.txt", calls(before, slow, after))

	desk.Write("slow.txt", x.City())
	p = desk.Start()
	p.Say()
	p.Request(user(line), assistant(calls(before, slow, after)), result(before), result(slow), result(after))
	desk.Holds("list.txt", items, "Each call should add its line exactly once.")
	p.Answer()
	p.Exits(0)
}

func TestExercise6_CarriesOnFromTheFirstCall(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := newDesk(x)
	x.Why("A kill can come before any call has finished. The next run must still run that reply's calls. If it asks the model again, it may get different ones.")
	p, line, item := desk.Start(), desk.Question(), x.Word()
	p.Say(line)
	p.Request(user(line))
	slow := desk.Call("read_file", "path", "slow.txt")
	after := desk.Call("append_file", "path", "list.txt", "text", item)
	p.KillWhileReading("slow.txt", calls(slow, after))

	desk.Write("slow.txt", x.City())
	p = desk.Start()
	p.Say()
	p.Request(user(line), assistant(calls(slow, after)), result(slow), result(after))
	desk.Holds("list.txt", []string{item}, "The call should add its line exactly once.")
	p.Answer()
	p.Exits(0)
}

func TestExercise6_StillWorksAsInLesson00(t *testing.T) {
	x := exercisetest.Begin(t)
	newDesk(x).StillAnAgent()
}
