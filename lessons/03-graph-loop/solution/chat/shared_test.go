package chat_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/term"
)

func reduced(x *exercisetest.T, state chat.State, update ...message.BaseMessage) chat.State {
	next, err := chat.Reduce(state, chat.Update{Messages: update})
	x.NoError(err, "Reduce refused an update that breaks no rule.")
	return next
}

// conversation adds the messages m1 to mN, one update at a time.
func conversation(x *exercisetest.T, n int) chat.State {
	var state chat.State
	for i := range n {
		state = reduced(x, state, human(fmt.Sprint("m", i+1), x.Word()))
	}
	return state
}

func TestExercise8_AgreesWithMerge(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A short cut may save time, but must never change a result. Nor may an update leave a trace in the state that it was given.")
	updates := []list{
		{ai("new", "New.")},
		{ai("m1", "Replaced.")},
		{ai("m3", "Replaced.")},
		{ai("new", "Draft."), ai("new", "Final.")},
		{ai("new", "New."), remove("m2")},
		{ai("new", "New."), message.Human("No id.")},
		{remove("unknown")},
		{remove(chat.All)},
	}
	for _, first := range updates {
		for _, second := range updates {
			for _, fork := range []bool{false, true} {
				state, story := conversation(x, 3), "m1, m2 and m3 were added one by one"
				for _, update := range []list{first, second} {
					story += "\nthen the update\n" + term.Indent(show(update), "  ")
					x.Given("%s", story)
					want, wantErr := chat.Merge(state.Messages, update)
					got, err := chat.Reduce(state, chat.Update{Messages: update})
					if wantErr != nil {
						x.Contains(fmt.Sprint(err), wantErr.Error(), "Reduce did not fail as Merge does.")
						continue
					}
					x.NoError(err, "Reduce refused an update that Merge accepts.")
					exercisetest.Equal(x, show(want), show(got.Messages), "Reduce did not give the messages that Merge gives.")
					if fork {
						story += "\nwhose result was put aside"
					} else {
						state = got
					}
				}
			}
		}
	}
}

func TestExercise8_KeepsTheOtherFields(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Given("a state with a Summary gets a new message, and then a replacement")
	x.Why("Later lessons keep more than messages in the state.")
	state, summary := conversation(x, 2), &chat.Summary{Text: x.Word()}
	state.Summary = summary
	state = reduced(x, reduced(x, state, ai("m3", "New.")), ai("m1", "Replaced."))
	exercisetest.Equal(x, summary, state.Summary, "The state lost its Summary.")
}

func TestExercise8_AnOlderStateCannotOverwriteANewerOne(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The array's next element is free for only one of them.")
	for n := range 10 { // at some of these lengths the array has room to spare
		x.Given("a state of %d messages gets \"first\"; then that same state gets \"second\"", n)
		base, first, second := conversation(x, n), ai("first", "First."), ai("second", "Second.")
		one := reduced(x, base, first)
		other := reduced(x, base, second)
		exercisetest.Equal(x, show(slices.Concat(base.Messages, list{first})), show(one.Messages), "The second update changed the result of the first.")
		exercisetest.Equal(x, show(slices.Concat(base.Messages, list{second})), show(other.Messages), "The second update gave the wrong messages.")
	}
}

func TestExercise8_ForksMayGrowAtTheSameTime(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Two routers, or two branches of a thread, start from one state. They may do so at the same time.")
	for n := range 10 { // at some of these lengths the array has room to spare
		x.Given("a state of %d messages\n8 goroutines each add 20 messages of their own to it", n)
		base := conversation(x, n)
		before := show(base.Messages)
		var got [8]chat.State
		var want [8]list
		var errs [8]error
		var forks sync.WaitGroup
		for fork := range got {
			forks.Go(func() {
				got[fork], want[fork] = base, slices.Clone(base.Messages)
				for i := 0; i < 20 && errs[fork] == nil; i++ {
					m := ai(fmt.Sprint("f", fork, "-", i), "Mine.")
					got[fork], errs[fork] = chat.Reduce(got[fork], chat.Add(m))
					want[fork] = append(want[fork], m)
				}
			})
		}
		forks.Wait()
		for fork := range got {
			x.NoError(errs[fork], "Reduce refused a new message.")
			exercisetest.Equal(x, show(want[fork]), show(got[fork].Messages), "One fork has another's messages.")
		}
		exercisetest.Equal(x, before, show(base.Messages), "The state that they started from has changed.")
	}
}

func TestExercise8_ACallerMayUseMessagesAsAnySlice(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Messages is an exported field. A node may append to it to make a request, or copy the state with other messages.")
	for n := 1; n < 10; n++ {
		for _, replace := range []bool{false, true} {
			state := conversation(x, n)
			if replace {
				state = reduced(x, state, ai("extra", "Extra."), remove("extra"))
			}
			x.Given("a state of %d messages\nthe caller appends \"mine\" to its Messages, and then the update adds \"next\"", n)
			mine := append(state.Messages, human("mine", "Mine."))
			next := reduced(x, state, human("next", "Next."))
			exercisetest.Equal(x, "mine", mine[n].MessageID(), "The update overwrote the caller's message.")
			_ = append(state.Messages, human("mine", "Mine."))
			exercisetest.Equal(x, "next", next.Messages[n].MessageID(), "The caller's append overwrote the new state's message.")

			for _, other := range []list{mine, next.Messages[:n], nil} {
				x.Given("the caller sets a state's Messages to\n%s\nand then the update adds \"last\"", show(other))
				changed, last := next, human("last", "Last.")
				changed.Messages = other
				exercisetest.Equal(x, show(slices.Concat(other, list{last})), show(reduced(x, changed, last).Messages), "Reduce did not add to the Messages that the state has.")
			}
		}
	}
}

// counted is a message that counts how often its id is read.
type counted struct {
	message.BaseMessage
	reads *int
}

func (c counted) MessageID() string {
	*c.reads++
	return c.BaseMessage.MessageID()
}

func TestExercise8_AddingTakesLinearTime(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Given("1000 new messages, one in each update")
	x.Why("Lesson 05 loads a thread by adding its messages one at a time. If each costs as much as all before it, a long thread is slow to open.")
	state, copies, reads := conversation(x, 1), 0, 0
	for i := range 1000 {
		next := reduced(x, state, counted{human(fmt.Sprint("n", i), "Rain?"), &reads})
		exercisetest.Equal(x, i+2, len(next.Messages), "A new message was not added.")
		if &next.Messages[0] != &state.Messages[0] {
			copies++
		}
		state = next
	}
	x.True(copies < 50, fmt.Sprintf("The conversation was copied %d times, which is too often.", copies))
	x.True(reads < 50_000, fmt.Sprintf("The messages' ids were read %d times, which is too often. Keep them in a set that lasts from one update to the next.", reads))
}
