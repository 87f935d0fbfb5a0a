package main

import (
	"context"
	"fmt"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/scripts/workbook/internal/figure"
)

func graphLoop(r *recorder) {
	r.Title = "The receptionist, one step at a time"
	r.Caption = "Watch the two lists. Each node returns one message, and never the conversation. The reducer adds it to the state, and the edges say what runs next."
	r.notes = []string{
		"The input. Your question is the first update, and counts as a write from `Start`. The edge from `Start` makes `model` next.",
		"model ran. The model does not know. The router reads that in the new state, and chooses `lookup`.",
		"lookup ran. It asks again, with what is on file. Its update holds one message, while the state now holds three.",
		"model ran. This time the request had the name in it. The router chooses `End`, so nothing is next and the run is over.",
	}
	model := r.model()
	b := graph.New(chat.Reduce)
	b.AddNode("model", func(ctx context.Context, state chat.State) (chat.Update, error) {
		reply, err := model(ctx, llm.Request{Messages: state.Messages})
		return chat.Add(reply), err
	})
	b.AddNode("lookup", func(_ context.Context, state chat.State) (chat.Update, error) {
		return ask("My name is Ada. " + state.Messages[0].Text()), nil
	})
	b.AddEdge(graph.Start, "model")
	b.AddEdge("lookup", "model")
	b.AddRouter("model", func(state chat.State) string {
		if strings.Contains(state.Messages[len(state.Messages)-1].Text(), "not know") {
			return "lookup"
		}
		return graph.End
	}, "lookup", graph.End)
	g := must(b.Compile())
	r.addGraph("", "", g.Links(), cycle("lookup"))
	for step, err := range g.Start(ask("What is my name?"))(r.ctx) {
		check(err)
		stepFrame(r, step, r.diff(updateOf(step)), r.state(step.State, updateOf(step)))
	}
}

// forecaster returns lesson 04's agent, and adds its graph to the stepper.
func (r *recorder) forecaster() *chat.Graph {
	g := must(agent.Compile(must(forecaster.Config(r.model()))))
	r.addGraph("", "", g.Links(), cycle(agent.ToolsNode))
	return g
}

func toolMessages(r *recorder) {
	r.Title = "What the model is sent"
	r.Caption = "Watch the request. The model remembers nothing, so each request carries the system prompt, the whole conversation and the tools again."
	r.notes = []string{
		"The input. The question names two cities. The model knows the weather in neither.",
		"model ran. The reply has no text, only two tool calls. Nothing has run yet: a call is a request to your code. The system prompt is in the request, and not in the state.",
		"tools ran. Your code runs the tool twice. Each result becomes a tool message, which carries the id of its call. The edge from `tools` always leads back to `model`.",
		"model ran. The second request repeats the first, and adds the calls and their results. This reply has no call, so the router chooses `End`.",
	}
	for step, err := range r.forecaster().Start(ask("Weather in Oslo and Lima?"))(r.ctx) {
		check(err)
		stepFrame(r, step, r.sent(), r.diff(updateOf(step)), r.state(step.State, updateOf(step)))
	}
}

func checkpointing(r *recorder) {
	r.Title = "A run that stops, and carries on"
	r.Caption = "Watch the log. Each step appends its update, and never the state. When the state is lost, the log is enough to make it again."
	r.notes = []string{
		"The input. The input is saved before any node runs. Checkpoint 1 says what was written, and what is next.",
		"model ran. Checkpoint 2 holds only the model's tool call. The question is in checkpoint 1 already.",
		"tools ran. Checkpoint 3 is now the thread head. It says that `model` is next.",
		"The run stops. We leave the loop here, as if the process had died. The state was in memory, so it is gone. The log is still there.",
		"The thread is loaded. The fold puts the three saved updates through the reducer, in order. The same state comes back. No node ran, and nothing was appended.",
		"model ran. The run carries on from the head. The tool did not run a second time.",
	}
	thread := conversation.In(r.forecaster(), new(store.Memory), "a")
	for step, err := range thread.Start(ask("Weather in Oslo?"))(r.ctx) {
		check(err)
		r.savedStep(thread, step)
		if step.Checkpoint == 3 {
			break
		}
	}
	r.frame("The run stops", nil, nil, r.diff(chat.Update{}), r.state(chat.State{}, chat.Update{}), r.log(thread))
	for step, err := range thread.Resume()(r.ctx) {
		check(err)
		if len(step.Writes) > 0 {
			r.savedStep(thread, step)
			continue
		}
		folded := r.state(step.State, chat.Update{Messages: step.State.Messages})
		r.frame("The thread is loaded", nil, due(step.Next), r.diff(chat.Update{}), folded, r.log(thread))
	}
}

// savedStep adds the frame of a step, with its thread's log.
func (r *recorder) savedStep(thread conversation.Thread, step chat.Step) {
	stepFrame(r, step, r.diff(updateOf(step)), r.state(step.State, updateOf(step)), r.log(thread))
}

func streamingDiffs(r *recorder) {
	r.Title = "An event is a diff, not the state"
	r.Caption = "Two readers follow the second turn of a thread. The first asks for updates, and rebuilds the state with the reducer. The second asks for values. Watch how much each is sent."
	r.notes = []string{
		"The input. There is no update event, because the reader sent this message itself. The first value gives it a state to start from.",
		"model ran. The update event holds one message: the call. The reader reduces it into its own state. The value event repeats all that the reader has already.",
		"tools ran. Again one message. A reader that took this event for the state would show a conversation that is one tool result long.",
		"model ran. The rebuilt state equals the value, because both come from the same reducer. Compare the totals: updates grow with what happens, and values with all that has ever happened.",
	}
	thread := conversation.In(r.forecaster(), new(store.Memory), "a")
	r.rows(must(thread.Start(ask("Weather in Oslo?")).Final(r.ctx)).Messages, nil) // names them in order
	var rebuilt chat.State
	var update chatstream.Event
	var updateBytes, valueBytes int
	for event, err := range stream.Events(r.ctx, thread.Start(ask("And in Lima?")), stream.Updates|stream.Values) {
		check(err)
		size := len(must(chatstream.JSON(event)))
		if event.Mode == stream.Updates {
			update, updateBytes = event, updateBytes+size
			rebuilt = must(stream.Rebuild(chat.Reduce, rebuilt, event))
			continue
		}
		valueBytes += size
		title, node := update.Node+" ran", update.Node
		if node == "" {
			title, node, rebuilt = "The input", graph.Start, event.State
		}
		const total = "%d bytes sent so far"
		r.frame(title, []string{node}, nil,
			figure.Panel{Title: "The update event", Rows: r.diff(update.Update).Rows, Foot: fmt.Sprintf(total, updateBytes)},
			figure.Panel{Title: "The state, rebuilt from it", Rows: r.state(rebuilt, update.Update).Rows},
			figure.Panel{Title: "The value event", Rows: r.rows(event.State.Messages, event.State.Messages), Foot: fmt.Sprintf(total, valueBytes)})
	}
}

func structuredOutput(r *recorder) {
	r.Title = "A bad answer, sent back"
	r.Caption = "Watch the request: it offers one more tool, `ResponseFormat`, and requires a call. The mock never slips, so this run spoils its first answer on purpose."
	r.notes = []string{
		"The input. The state has no `StructuredResponse`, and the turn cannot end until it has one.",
		"model ran. A call is required, but any tool will do. The model looks the weather up first.",
		"tools ran. An ordinary call gets an ordinary tool message.",
		"model ran. The model calls `ResponseFormat`, but leaves out `punny_response`. The same update answers the call with the error, and `model` runs again.",
		"model ran. The request shows the model what was wrong. This answer fits the schema, so the update sets `StructuredResponse` and the turn ends.",
	}
	model, spoilt := r.model(), false
	g := must(must(forecast.New(func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		reply, err := model(ctx, request)
		if err == nil && !spoilt && len(reply.ToolCalls) == 1 && reply.ToolCalls[0].Name == "ResponseFormat" {
			spoilt = true
			reply.ToolCalls[0].Args = []byte(`{"weather_conditions":"sunny"}`)
		}
		return reply, err
	})).Compile())
	r.addGraph("", "", g.Links(), cycle(agent.ToolsNode))
	for step, err := range g.Start(ask("Weather in Oslo?"))(r.ctx) {
		check(err)
		stepFrame(r, step, r.sent(), r.diff(updateOf(step)), r.state(step.State, updateOf(step)))
	}
}
