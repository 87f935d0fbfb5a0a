package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/lessons/14-subgraphs/solution/supervisor"
	"example.com/agent-workbook/scripts/workbook/internal/figure"
)

type findings = []string

func parallelBranches(r *recorder) {
	r.Title = "Four tasks in one step"
	r.Caption = "Watch how many nodes are lit, and the order of their writes. The state here is a list, and each task adds its own name."
	r.notes = []string{
		"The input. The fan-out plans one `forecast` task for each city, and a plain edge plans `radar`. All four belong to the next step.",
		"4 tasks ran. They ran at once, on the same empty state. Their writes are applied in the planned order, whichever finished first. `report` is not next, since its join still waits for `storms`.",
		"storms ran. It could not start until the slowest forecast had finished, because a step ends with its last task. Now both sources of the join have run.",
		"report ran. It runs once, and sees the work of both branches.",
	}
	cities := []string{"Oslo", "Lima", "Perth"}
	b := graph.New(func(state, update findings) (findings, error) { return slices.Concat(state, update), nil })
	b.Execute = parallel.Execute[findings, findings](4)
	b.AddNode("forecast", parallel.Worker(func(_ context.Context, _ findings, city string) (findings, error) { return findings{city}, nil }))
	for _, name := range []string{"radar", "storms", "report"} {
		b.AddNode(name, func(context.Context, findings) (findings, error) { return findings{name}, nil })
	}
	b.Connect(graph.Start, parallel.FanOut[findings, findings]("forecast", func(findings) []string { return cities }))
	b.AddEdge(graph.Start, "radar")
	b.AddEdge("radar", "storms")
	parallel.Join(b, []string{"forecast", "storms"}, "report")
	g := must(b.Compile())

	// The drawing has a box for each task of the fan-out.
	places := grid{graph.Start: {0, 1}, "radar": {1, 3}, "storms": {2, 3}, "report": {3, 1}}
	var links []graph.Link
	for row, city := range cities {
		places["forecast:"+city] = [2]int{1, row}
		for _, link := range g.Links() {
			link.From = strings.Replace(link.From, "forecast", "forecast:"+city, 1)
			link.To = strings.Replace(link.To, "forecast", "forecast:"+city, 1)
			if !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	r.addGraph("", "", links, places)

	ran := []string{graph.Start}
	for step, err := range g.Start(nil)(r.ctx) {
		check(err)
		writes, state := figure.Panel{Title: "The writes, in order"}, figure.Panel{Title: "The state after them"}
		var written findings
		for _, write := range step.Writes {
			written = append(written, write.Update...)
			if write.Node != graph.Start {
				writes.Rows = append(writes.Rows, figure.Row{Tag: write.Node, Text: fmt.Sprint(write.Update), New: true})
			}
		}
		for _, finding := range step.State {
			state.Rows = append(state.Rows, figure.Row{Text: finding, New: slices.Contains(written, finding)})
		}
		planned := figure.Panel{Title: "The next step's tasks", Foot: count(len(step.Next), "task")}
		var next []string
		for _, task := range step.Next {
			input := strings.Trim(string(task.Input), `"`)
			next = append(next, strings.TrimSuffix(task.Node+":"+input, ":"))
			planned.Rows = append(planned.Rows, figure.Row{Tag: task.Node, Text: input})
		}
		title := ran[0] + " ran"
		if len(ran) > 1 {
			title = count(len(ran), "task") + " ran"
		} else if ran[0] == graph.Start {
			title = "The input"
		}
		r.frame(title, ran, next, writes, state, planned)
		ran = next
	}
}

func interrupts(r *recorder) {
	r.Title = "A pause is two task notes"
	r.Caption = "Watch the log. The question and its answer are saved as task notes between two checkpoints, and nothing waits in memory."
	r.notes = []string{
		"The input. The turn starts like any other.",
		"model ran. The model asks for an alert. Its call is saved, and `tools` is next.",
		"tools paused. The task finds no answer, so it saves its question and returns an error. There is no update and no checkpoint, and no alert has gone out. The process may end here.",
		"The answer is saved. `Resume` checks the answer, and saves it under the id of its question. The state has not changed, and `tools` is still next.",
		"tools ran. The task starts again from its first line. This time it finds the answer, and sends the alert. The step gets its checkpoint.",
		"model ran. The model sees an ordinary tool message. It never learns that the run was paused.",
	}
	g := must(must(alert.Forecaster(r.model(), func(context.Context, alert.Alert) error { return nil })).Compile())
	r.addGraph("", "", g.Links(), cycle(agent.ToolsNode))
	thread := conversation.In(g, new(store.Memory), "a")
	still := func(title string, lit []string, step chat.Step) {
		r.frame(title, lit, due(step.Next), r.diff(chat.Update{}), r.state(step.State, chat.Update{}), r.log(thread))
	}
	for step, err := range thread.Start(ask("Send a storm alert for Oslo"))(r.ctx) {
		if interrupt.Paused(err) {
			still(step.Next[0].Node+" paused", due(step.Next), step)
			break
		}
		check(err)
		r.savedStep(thread, step)
	}
	answers := interrupt.Answers{}
	for _, question := range must(interrupt.Pending(r.ctx, thread)) {
		answers[question.ID] = json.RawMessage(`{"approve":true}`)
	}
	for step, err := range interrupt.Resume(thread, answers)(r.ctx) {
		check(err)
		if len(step.Writes) == 0 {
			still("The answer is saved", nil, step)
		} else {
			r.savedStep(thread, step)
		}
	}
}

func timeTravel(r *recorder) {
	r.Title = "Going back adds to the log"
	r.Caption = "Watch the log and the state together. The log only grows. The state comes from the newest checkpoint and its parents, and the checkpoints of the other branch are struck through."
	r.notes = []string{
		"A finished turn. The lookup in checkpoint 3 said Florida, and the forecast followed from that. But the user is in Oslo.",
		"The edit. Checkpoint 7 names 3 as its parent, and writes a new `m3` in the name of `tools`. Checkpoints 4 to 6 are still stored, but they are not part of this state.",
		"model ran. The run resumes from checkpoint 7. The model sees only this branch, so it asks about Oslo.",
		"tools ran. New checkpoints take the next numbers, and follow one another as usual.",
		"model ran. One log now holds two conversations. To get the first one back, load checkpoint 6.",
	}
	thread := conversation.In(r.forecaster(), new(store.Memory), "a")
	state := must(thread.Start(ask("What is the weather outside?")).Final(r.ctx))
	shown, log := r.state(state, chat.Update{}), r.log(thread)
	for i := range log.Rows {
		log.Rows[i].New = false
	}
	r.frame("A finished turn", nil, due(nil), r.diff(chat.Update{}), shown, log)

	place, ok := state.Messages[2].(message.ToolMessage)
	if !ok || place.Text() != "Florida" {
		check(errors.New("the third message is not the lookup that says Florida"))
	}
	place.Content = message.Text("Oslo")
	update := chat.Add(place)
	edited := must(timetravel.Edit(r.ctx, thread, 3, agent.ToolsNode, update))
	r.frame("The edit", []string{agent.ToolsNode}, due(edited.Next), r.diff(update), r.state(edited.State, update), r.log(thread))
	for step, err := range thread.Resume()(r.ctx) {
		check(err)
		if len(step.Writes) > 0 {
			r.savedStep(thread, step)
		}
	}
}

func subgraphs(r *recorder) {
	r.Title = "A whole run inside one task"
	r.Caption = "Watch the two states. While the child graph takes three steps, the parent graph stays in one. Only the child's last answer crosses over."
	r.notes = []string{
		"The input. The parent graph is a supervisor. Its tools are other agents.",
		"model ran. The supervisor does no work itself. It calls `ask_forecaster`, and puts what it wants in the arguments.",
		"The child's model ran. The parent's `tools` task has started the child graph, whose conversation begins with that request. This event's path says which task holds it.",
		"The child's tools ran. The child's state grows. The parent's state stays as it was, because its task has not finished.",
		"The child's model ran. The child has its answer, and reaches its own `End`.",
		"tools ran. The parent's task returns one tool message. The child's call and its result stay behind.",
		"model ran. The supervisor reports. Its history is four messages long, however hard the child worked.",
	}
	model := r.model()
	parent := must(supervisor.Desk(model, func(context.Context, alert.Alert) error { return nil }))
	r.addGraph("The parent graph: the supervisor", "", parent.Links(), cycle(agent.ToolsNode))
	r.addGraph("The child graph: the forecaster", "child/", must(supervisor.New(must(forecaster.Config(model)))).Links(), cycle(agent.ToolsNode))

	var outer, inner chat.State
	show := func(title string, lit []string, path string, ofParent, ofChild chat.Update) {
		panels := []figure.Panel{r.state(outer, ofParent), r.diff(ofParent), r.state(inner, ofChild)}
		if !ofChild.Empty() {
			panels[1] = r.diff(ofChild)
		}
		panels[0].Title, panels[1].Foot, panels[2].Title = "The parent's state", path, "The child's state"
		r.frame(title, lit, nil, panels...)
	}
	input := ask("What is the weather in Oslo?")
	outer = must(chat.Reduce(outer, input))
	show("The input", []string{graph.Start}, "", input, chat.Update{})
	thread := conversation.In(parent, new(store.Memory), "a")
	for event, err := range stream.Events(r.ctx, thread.Start(input), stream.Updates|stream.Nested) {
		check(err)
		if event.Mode == stream.Updates {
			outer = must(chat.Reduce(outer, event.Update))
			show(event.Node+" ran", []string{event.Node}, "Path: empty", event.Update, chat.Update{})
			continue
		}
		if len(inner.Messages) == 0 {
			inner.Messages = r.request.Messages[1:] // the child's input, after its system prompt
		}
		var update chat.Update
		check(json.Unmarshal(event.Data, &update))
		inner = must(chat.Reduce(inner, update))
		show("The child's "+event.Node+" ran", []string{event.Path[0].Node, "child/" + event.Node}, "Path: "+event.Path[0].Node, chat.Update{}, update)
	}
}
