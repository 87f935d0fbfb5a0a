package chat_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/term"
)

type list = []message.BaseMessage

func human(id, text string) message.BaseMessage { return message.Human(text).WithID(id) }
func ai(id, text string) message.BaseMessage    { return message.AI(text).WithID(id) }
func remove(id string) message.BaseMessage      { return chat.Remove{ID: id} }

// three returns a history of three messages, m1 to m3.
func three(x *exercisetest.T) list {
	return list{human("m1", "Rain in "+x.City()+"?"), ai("m2", "Only "+x.Word()+"."), human("m3", "Are you sure?")}
}

func show(messages list) string { return message.TranscriptWithIDs(messages) }

// merge calls Merge, and keeps its arguments as evidence for a failure.
func merge(x *exercisetest.T, history, update list) (list, error) {
	x.Given("history\n%s\nupdate\n%s", term.Indent(show(history), "  "), term.Indent(show(update), "  "))
	merged, err := chat.Merge(history, update)
	x.Solved(err)
	return merged, err
}

func requireMerge(x *exercisetest.T, history, update, want list, sentence string) {
	// Copies, so that a Merge which changes its arguments fails the test about that, and not this one.
	got, err := merge(x, slices.Clone(history), slices.Clone(update))
	require.NoError(x, err, "Merge refused an update that breaks no rule.")
	require.Equal(x, show(want), show(got), sentence)
}

func TestExercise1_AppendsNewMessages(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A node returns only what is new. The reducer keeps the rest.")
	h := three(x)
	requireMerge(x, h[:1], h[1:], h, "Merge did not put the new messages after the old, in order.")
	requireMerge(x, nil, h, h, "Merge did not start a conversation from an empty history.")
	requireMerge(x, h, nil, h, "An empty update changed the conversation.")
	again := h[2].WithID("m4")
	requireMerge(x, h, list{again}, list{h[0], h[1], h[2], again}, "The text is the same but the id is new, so this is a new message.")
}

func TestExercise1_ReplacesByID(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A page may send a message twice, and a node may correct one. Neither may make the conversation longer or change its order.")
	h := three(x)
	for i, old := range h {
		want := slices.Clone(h)
		want[i] = ai(old.MessageID(), "Make that "+x.Word()+".")
		requireMerge(x, h, want[i:i+1], want, "Merge did not replace the message where it stands.")
	}
	requireMerge(x, h, h[1:], h, "Sending part of the history again changed it.")
	draft, final := ai("m4", "Draft."), ai("m4", "Final.")
	requireMerge(x, h[:1], list{draft, h[1], final}, list{h[0], final, h[1]}, "An id is known as soon as this update has added it.")
}

func TestExercise1_Removes(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Leaving a message out of an update deletes nothing, so a Remove is the only way. It must not stay in the conversation itself.")
	h := three(x)
	requireMerge(x, h, list{remove("m2")}, list{h[0], h[2]}, "Merge did not take out just m2.")
	requireMerge(x, h, list{remove("m1"), remove("m3")}, h[1:2], "Merge did not take out just m1 and m3.")
	edited := human("m3", "Really?")
	requireMerge(x, h, list{remove("m1"), edited}, list{h[1], edited}, "After a removal, Merge lost track of where m3 stands.")
	requireMerge(x, h[:1], list{h[1], remove("m2")}, h[:1], "Merge did not remove a message that the same update added.")
	requireMerge(x, h, list{remove("m2"), remove("m2")}, list{h[0], h[2]}, "An id stays known until the update ends, so removing it twice is harmless.")
}

func TestExercise1_AnIDThatComesBackKeepsItsPlace(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Removing a message and adding it again in one update is a replacement. At the end it would answer the wrong question.")
	h, back := three(x), ai("m2", "Perhaps "+x.Word()+".")
	requireMerge(x, h, list{remove("m2"), back}, list{h[0], back, h[2]}, "m2 came back, but not in its old place.")
	requireMerge(x, h, list{remove("m2"), back, remove("m2")}, list{h[0], h[2]}, "m2 came back and was removed again, so it should be gone.")
	added := human("m4", "Hello?")
	requireMerge(x, h[:1], list{back, added, remove("m2"), back}, list{h[0], back, added}, "m2 came back, but not in the place that this update first gave it.")
}

func TestExercise1_RemovesAll(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("This is how a node rewrites a whole conversation: remove all, then add what should stay.")
	h, fresh := three(x), human("m9", "Start again.")
	requireMerge(x, h, list{remove(chat.All)}, nil, "Something survived the removal of all.")
	requireMerge(x, nil, list{remove(chat.All), fresh}, list{fresh}, "Removing all from an empty history should do nothing.")
	requireMerge(x, h, list{ai("m4", "Gone too."), remove(chat.All), fresh}, list{fresh}, "Only what follows the Remove should be left.")
	requireMerge(x, h, list{remove(chat.All), h[2], h[0]}, list{h[2], h[0]}, "After all is removed, every id is new again.")
	requireMerge(x, h, list{remove("m1"), remove(chat.All), h[1], h[0]}, list{h[1], h[0]}, "After all is removed, even an id that was removed before is new again.")
}

func TestExercise1_RefusesToRemoveAnUnknownID(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The caller believes that a message is gone. If the id was wrong, they must be told.")
	for _, update := range []list{{remove("m7")}, {remove("m4"), ai("m4", "Too late.")}, {remove(chat.All), remove("m1")}, {remove("m1"), remove(chat.All), remove("m1")}} {
		_, err := merge(x, three(x), update)
		require.ErrorIs(x, err, chat.ErrUnknownID, "Merge did not refuse to remove a message that is not there.")
	}
}

func TestExercise1_RefusesAMessageWithoutAnID(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Two such messages would replace each other. Merge cannot make an id up, since a reducer must give the same result each time.")
	for _, update := range []list{{message.Human("Hello?")}, {ai("m4", "Yes."), message.Human("Hello?")}, {remove("")}} {
		_, err := merge(x, three(x), update)
		require.ErrorIs(x, err, chat.ErrNoID, "Merge did not refuse a message without an id.")
	}
}

func TestExercise1_LeavesItsArgumentsAlone(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Earlier steps still hold the old history. If two states share an array, a change to one shows in the other.")
	added := ai("m4", "Quite sure.")
	for _, c := range []struct{ history, update list }{
		{three(x), list{added}},
		{three(x), list{ai("m2", "Edited.")}},
		{three(x), list{remove("m1")}},
		{three(x), list{remove(chat.All), added}},
		{three(x), nil},
		{nil, list{added}},
	} {
		// Spare capacity is what lets append write into the caller's array.
		history, update := append(make(list, 0, 8), c.history...), slices.Clone(c.update)
		merged, err := merge(x, history, update)
		require.NoError(x, err, "Merge refused an update that breaks no rule.")
		require.Equal(x, show(c.history), show(history), "Merge changed the history that it was given.")
		require.Equal(x, show(c.update), show(update), "Merge changed the update that it was given.")
		require.True(x, history[:8][len(history)] == nil, "Merge appended into the spare capacity of the history's array.")
		for i := range merged {
			merged[i] = human("m0", "The test wrote this into the result.")
		}
		require.Equal(x, show(c.history), show(history), "Writing to Merge's result changed the history: they share an array.")
		require.Equal(x, show(c.update), show(update), "Writing to Merge's result changed the update: they share an array.")
	}
}
