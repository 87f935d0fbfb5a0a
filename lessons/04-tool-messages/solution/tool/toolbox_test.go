package tool_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// saysItsName returns a tool that has a list of cities as its argument.
func saysItsName(name string) tool.Tool {
	const parameters = `{"type":"object","properties":{"cities":{"type":["array","null"],"items":{"type":"string"}}}}`
	return tool.Tool{
		Spec: llm.ToolSpec{Name: name, Description: "Says " + name + ".", Parameters: json.RawMessage(parameters)},
		Run:  func(context.Context, json.RawMessage) (string, error) { return name, nil },
	}
}

func toolboxOf(x *exercisetest.T, names ...string) *tool.Toolbox {
	x.Given("the tools are %q", names)
	var tools []tool.Tool
	for _, name := range names {
		tools = append(tools, saysItsName(name))
	}
	box, err := tool.NewToolbox(tools...)
	x.NoError(err, "NewToolbox refused tools that break no rule.")
	return box
}

func TestExercise6_OffersTheToolsInOrder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A provider charges less for the start of a request if it has seen the same bytes before. The tools are part of that start.")
	names := slices.Concat([]string{"zoom"}, x.Words(9), []string{"Add-1"})
	box := toolboxOf(x, names...)
	exercisetest.Equal(x, names, box.Names(), "Names does not list the tools in the order given.")

	server := mocktest.New(x, mock.Options{Script: []mock.Reply{{Content: "Hello."}}})
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: server.HTTPClient()})
	_, err := client.Reply(x.Context(), llm.Request{Messages: []message.BaseMessage{message.Human("Hi.")}, Tools: box.Specs()})
	x.NoError(err, "The server refused a request that offers the toolbox's Specs.")
	var offered []string
	for _, sent := range server.Requests()[0].Tools {
		offered = append(offered, sent.Name)
		exercisetest.Equal(x, "Says "+sent.Name+".", sent.Description, "The model was not told what a tool is for.")
	}
	exercisetest.Equal(x, names, offered, "The request does not offer the tools in the order given.")
}

func TestExercise6_FindsEachToolByItsName(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A call holds only a name. A near miss must not run some other tool.")
	word := x.Word()
	box := toolboxOf(x, word, strings.ToUpper(word), word+"_2")
	for _, name := range []string{word, strings.ToUpper(word), word + "_2"} {
		found, ok := box.Find(name)
		x.True(ok, "Find did not find "+name+".")
		text, err := found.Run(x.Context(), json.RawMessage("{}"))
		x.NoError(err, "The tool that Find returned failed.")
		exercisetest.Equal(x, name, text, "Find returned another tool.")
	}
	_, ok := box.Find(word + "_")
	x.True(!ok, "Find found "+word+"_, which is no tool.")
	x.True(len(toolboxOf(x).Specs()) == 0, "An agent may have no tools, and then it offers none.")
}

func TestExercise6_KeepsTheGuardedTool(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("guarded changes both halves of a tool. Its Run checks the arguments, and its Spec has a schema that every server reads.")
	box := toolboxOf(x, "plan")
	found, _ := box.Find("plan")
	x.True(found.Run != nil, "Find did not return the tool.")
	_, err := found.Run(x.Context(), json.RawMessage(`{"cities":7}`))
	x.ErrorIs(err, tool.ErrBadArguments, `The tool ran with {"cities":7}, which does not fit its schema.`)
	exercisetest.Equal(x, 1, len(box.Specs()), "Specs does not list the one tool.")
	x.Contains(string(box.Specs()[0].Parameters), `"type":"array"`, "Specs has the schema from before guarded.")
}

func TestExercise6_RefusesToolsThatCannotWork(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Otherwise the mistake shows only in the middle of a user's turn, as a refused request or as the wrong tool running.")
	word := x.Word()
	for _, c := range []struct {
		bad  tool.Tool
		what string
	}{
		{saysItsName("get " + word), "has a space in its name"},
		{saysItsName(strings.Repeat("a", 65)), "has a name of 65 letters"},
		{saysItsName("first"), "has the same name as the first"},
		{tool.Tool{Spec: llm.ToolSpec{Name: word}}, "has no Run function"},
	} {
		x.Given("three tools, of which the last, %q, %s", c.bad.Spec.Name, c.what)
		_, err := tool.NewToolbox(saysItsName("first"), saysItsName("second"), c.bad)
		x.Solved(err)
		x.True(err != nil, "NewToolbox accepted these tools.")
		x.Contains(err.Error(), c.bad.Spec.Name, "The error does not say which tool is wrong.")
	}
}

func TestExercise6_ACallerCannotChangeTheToolbox(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Every run shares the toolbox. What one request does to its list of tools must not show in the next.")
	names := x.Words(3)
	box := toolboxOf(x, names...)
	specs := box.Specs()
	exercisetest.Equal(x, 3, len(specs), "Specs does not list the three tools.")
	specs[0].Name = "changed"
	exercisetest.Equal(x, names[0], box.Specs()[0].Name, "A caller changed the list from Specs, and that changed the toolbox.")
}
