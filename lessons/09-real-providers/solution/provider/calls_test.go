package provider_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/shared/exercisetest"
)

type fragment = provider.Fragment

func at(index int) *int { return &index }

// requireCalls compares calls as lines of id, name, arguments and opaque data.
func requireCalls(x *exercisetest.T, fragments []fragment, want ...string) {
	var given, got []string
	for _, f := range fragments {
		index := "-"
		if f.Index != nil {
			index = fmt.Sprint(*f.Index)
		}
		line := fmt.Sprintf("index %s  id %-2s  name %-7s  arguments %s  %s", index, cmp.Or(f.ID, "-"), cmp.Or(f.Name, "-"), cmp.Or(f.Arguments, "-"), f.Opaque)
		given = append(given, strings.TrimSpace(line))
	}
	x.Given("%s", strings.Join(given, "\n"))
	for _, call := range provider.JoinCalls(fragments) {
		arguments := string(call.Args)
		if call.InvalidArgs != "" {
			arguments = "(invalid) " + call.InvalidArgs
		}
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", cmp.Or(call.ID, "-"), cmp.Or(call.Name, "-"), arguments, call.Opaque)))
	}
	require.Equal(x, strings.Join(want, "\n"), strings.Join(got, "\n"), "JoinCalls made other calls of these fragments.")
}

const head = `{"city":`

// twoTails returns two ways to finish head.
func twoTails(x *exercisetest.T) (string, string) {
	cities := x.Cities(2)
	return `"` + cities[0] + `"}`, `"` + cities[1] + `"}`
}

func TestExercise3_ANewIDIsANewCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Some servers give every call the index 0, and some give none. Run together, the arguments are not JSON and no tool runs.")
	one, two := twoTails(x)
	for _, index := range []*int{at(0), nil} {
		requireCalls(x, []fragment{
			{Index: index, ID: "a", Name: "weather", Arguments: head + one},
			{Index: index, ID: "b", Name: "weather", Arguments: head + two},
		}, "a weather "+head+one, "b weather "+head+two)
	}
}

func TestExercise3_SetsTheNameOnce(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Some servers repeat the id and the name in every fragment, and there is no tool named weatherweather.")
	one, _ := twoTails(x)
	for _, id := range []string{"a", ""} {
		requireCalls(x, []fragment{
			{Index: at(0), ID: "a", Name: "weather", Arguments: head},
			{Index: at(0), ID: id, Name: "weather", Arguments: one},
		}, "a weather "+head+one)
	}
	requireCalls(x, []fragment{{Index: at(0), ID: "a"}, {Index: at(0), Name: "locate"}, {Index: at(0), Name: "other"}}, "a locate {}")
}

func TestExercise3_FollowsAnIndexToItsLatestCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("An index is a label that a server may use again. A fragment with an id says which call the label means from then on.")
	one, two := twoTails(x)
	want := []string{"a weather " + head + one, "b weather " + head + two}
	requireCalls(x, []fragment{
		{Index: at(0), ID: "a", Name: "weather", Arguments: head}, {Index: at(0), Arguments: one},
		{Index: at(0), ID: "b", Name: "weather", Arguments: head}, {Index: at(0), Arguments: two},
	}, want...)
	requireCalls(x, []fragment{
		{Index: at(0), ID: "a", Name: "weather"}, {Index: at(0), ID: "b", Name: "weather", Arguments: head + two},
		{Index: at(0), ID: "a", Arguments: head}, {Index: at(0), Arguments: one},
	}, want...)
}

func TestExercise3_KeepsAlternatingCallsApart(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Two calls can be open at once. They keep the order in which they appeared, whatever their indexes.")
	one, two := twoTails(x)
	for _, ids := range [][2]string{{"a", "b"}, {"", ""}} {
		requireCalls(x, []fragment{
			{Index: at(7), ID: ids[0], Name: "weather"}, {Index: at(1), ID: ids[1], Name: "weather", Arguments: head},
			{Index: at(7), Arguments: head}, {Index: at(1), Arguments: two}, {Index: at(7), Arguments: one},
		}, cmp.Or(ids[0], "-")+" weather "+head+one, cmp.Or(ids[1], "-")+" weather "+head+two)
	}
	requireCalls(x, []fragment{
		{ID: "a", Name: "weather", Arguments: head}, {ID: "b", Name: "weather", Arguments: head},
		{ID: "a", Arguments: one}, {Arguments: two},
	}, "a weather "+head+one, "b weather "+head+two)
}

func TestExercise3_CopesWithNeitherIDNorIndex(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("With no id and no index, a name is the only sign that another call has started.")
	one, two := twoTails(x)
	requireCalls(x, []fragment{
		{Name: "weather", Arguments: head}, {Arguments: one}, {Name: "weather", Arguments: head}, {Arguments: two},
	}, "- weather "+head+one, "- weather "+head+two)
	requireCalls(x, []fragment{{Arguments: head}, {Arguments: one}}, "- - "+head+one)
	requireCalls(x, nil)
}

func TestExercise3_KeepsOpaqueDataAndBrokenArguments(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Gemini refuses the next request unless a call's signature comes back. Broken arguments are for the tool step to answer.")
	requireCalls(x, []fragment{
		{Index: at(0), ID: "a", Name: "locate", Opaque: []byte(`"first"`)}, {Index: at(0), Arguments: "null"},
		{Index: at(1), ID: "b", Name: "weather", Arguments: head}, {Index: at(1), Opaque: []byte(`"late"`)}, {Index: at(1), Opaque: []byte(`"later"`)},
	}, `a locate {} "first"`, "b weather (invalid) "+head+` "late"`)
}
