package conformance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/07-structured-output/solution/forecast"
	"example.com/agent-workbook/lessons/07-structured-output/solution/structured"
	"example.com/agent-workbook/lessons/16-layers/solution/layer"
	"example.com/agent-workbook/shared/exercise"
)

type agentSpec struct {
	System       string   `json:"system"`
	Tools        []string `json:"tools"`
	Structured   bool     `json:"structured"`
	Checkpointer bool     `json:"checkpointer"`
}

type agentPlayer struct {
	spec    agentSpec
	store   store.Store
	streams bool
	layered bool // build the agent with layer.Build
}

// spelledState is a state or an update as the cases spell it.
type spelledState struct {
	Messages           []caseMessage   `json:"messages"`
	StructuredResponse json.RawMessage `json:"structured_response,omitempty"`
}

func (p agentPlayer) play(ctx context.Context, a action) (seen, error) {
	if a.Do != "turn" {
		return nil, fmt.Errorf("unknown action %q", a.Do)
	}
	model, server := scripted(a.Replies)
	g, err := p.compile(model, a.Limit)
	if err != nil {
		return nil, err
	}
	input := chat.Add(message.Human(a.User))
	run := g.Start(input)
	if p.spec.Checkpointer {
		run = conversation.In(g, p.store, a.Thread).Start(input)
	}
	w := watch(forecaster.WithUser(ctx, cmp.Or(a.UserID, "1")), run, p.streams, nil)
	if p.layered && errors.Is(w.err, exercise.ErrUnsolved) {
		return nil, fmt.Errorf("%w: %w", ErrNotReached, w.err)
	}

	updates, values := []map[string]spelledState{}, []int{}
	for i, event := range w.events {
		if event.Mode == stream.Values {
			values = append(values, len(event.State.Messages))
			continue
		}
		messages, err := convert.Each(event.Update.Messages, spellBare)
		if err != nil {
			return nil, err
		}
		// Layers give each call a task, and may take a round in several steps.
		if n := len(updates) - 1; p.layered && event.Node == agent.ToolsNode && updates[n][agent.ToolsNode].Messages != nil {
			messages, updates = append(updates[n][agent.ToolsNode].Messages, messages...), updates[:n]
			if w.events[i-1].Mode == stream.Values {
				values = values[:len(values)-1]
			}
		}
		updates = append(updates, map[string]spelledState{event.Node: {messages, event.Update.StructuredResponse}})
	}
	messages, err := convert.Each(w.state.Messages, spellBare)
	if err != nil {
		return nil, err
	}
	got := seen{
		"error": failureOf(w.err), "updates": updates, "values": values,
		"state":               spelledState{messages, w.state.StructuredResponse},
		"structured_response": w.state.StructuredResponse,
	}
	got["answered"], err = answeredOnce(a.Expect["answered"], messages)
	sent, sentErr := sentTo(server)
	if p.layered && errors.Is(w.err, graph.ErrStepLimit) && len(sent) > 0 {
		sent = sent[:len(sent)-1] // MaxRounds asks once more, since that reply may be the answer
	}
	return got, errors.Join(err, sentErr, seeRequests(got, a, sent))
}

func (p agentPlayer) compile(model llm.Model, limit int) (*chat.Graph, error) {
	s := p.spec
	config, err := forecaster.Config(model)
	if err != nil {
		return nil, err
	}
	barometer, err := tool.New("read_barometer", "Read the air pressure.", func(context.Context, struct{}) (string, error) {
		return "", errors.New("the barometer is broken")
	})
	if err != nil {
		return nil, err
	}
	known := append(slices.Clip(config.Tools), barometer)
	config.System, config.Tools = s.System, nil
	for _, name := range s.Tools {
		i := slices.IndexFunc(known, func(t tool.Tool) bool { return t.Spec.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown tool %q", name)
		}
		config.Tools = append(config.Tools, known[i])
	}
	if p.layered {
		layers := []layer.Layer{layer.ReadOnly(config.Tools...)} // LangGraph runs a reply's calls at once
		if s.Structured {
			layers = append(layers, layer.Structured[forecast.Answer]())
		}
		config.Tools, config.MaxRounds = nil, limit/2 // a round is two steps
		return layer.Build(config, layers...)
	}
	draw := agent.New
	if s.Structured {
		draw = structured.New[forecast.Answer]
	}
	b, err := draw(config)
	if err != nil {
		return nil, err
	}
	b.Limit = limit
	return b.Compile()
}

// answeredOnce returns those of the listed call ids that have exactly one tool message.
func answeredOnce(listed json.RawMessage, messages []caseMessage) ([]string, error) {
	var ids []string
	if listed != nil {
		if err := json.Unmarshal(listed, &ids); err != nil {
			return nil, err
		}
	}
	answers := map[string]int{}
	for _, m := range messages {
		answers[m.ToolCallID]++
	}
	return slices.DeleteFunc(ids, func(id string) bool { return answers[id] != 1 }), nil
}

func seeRequests(got seen, a action, sent []sentRequest) (err error) {
	requests, schemas := []seen{}, []toolSchema{}
	for i, request := range sent {
		names := []string{}
		for _, t := range request.Tools {
			if names = append(names, t.Function.Name); i == 0 {
				schemas = append(schemas, t.Function)
			}
		}
		requests = append(requests, seen{"tools": names, "tool_choice": request.ToolChoice, "messages": request.Messages})
	}
	got["requests"], got["tool_schemas"] = requests, schemas
	if expected, ok := a.Expect["tool_schemas"]; ok { // cut down to what counts, as the sent ones were
		var want []toolSchema
		if err := json.Unmarshal(expected, &want); err != nil {
			return err
		}
		a.Expect["tool_schemas"], err = json.Marshal(want)
	}
	return err
}

// toolSchema is what counts of a tool as it is sent.
type toolSchema struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  struct {
		Properties propertyNames `json:"properties"`
		Required   []string      `json:"required,omitempty"`
	} `json:"parameters"`
}

type propertyNames map[string]json.RawMessage

func (p propertyNames) MarshalJSON() ([]byte, error) {
	return json.Marshal(slices.Sorted(maps.Keys(p)))
}
