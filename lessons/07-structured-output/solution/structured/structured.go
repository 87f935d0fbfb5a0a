// Package structured makes an agent end each turn with data of a Go type, and
// not with prose.
//
// A model already knows how to fill in a schema: it does so for every tool call.
// So [New] offers it one more tool, [ToolName], whose arguments are the answer.
// That tool never runs. The model node checks the call and answers it itself.
// [NewNative] asks the provider to shape the reply's text instead.
//
// Either way a bad answer is sent back, a turn has [MaxAttempts] attempts, and
// [Read] gives you the turn's answer as your type.
//
// Role: runtime.
package structured

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/shared/errkind"
)

// ToolName is the tool that the model calls to give its answer.
const ToolName = "ResponseFormat"

// MaxAttempts is how often the model may try to answer in one turn.
const MaxAttempts = 3

// ErrNoResponse means that a turn has no valid answer.
var ErrNoResponse = errkind.New(errkind.NoStructuredResponse, "no structured response")

// Format is the shape that an answer must have. Make one with FormatOf.
type Format struct {
	Schema json.RawMessage
	// Parse returns the answer that data holds, or says why it is not one.
	Parse func(data json.RawMessage) (json.RawMessage, error)
}

// Validator is an answer type with rules that a schema cannot express.
type Validator interface{ Validate() error }

// New is agent.New for an agent that answers with a T, by calling ToolName.
func New[T any](config agent.Config) (*chat.Builder, error) {
	format, err := FormatOf[T]()
	if err != nil {
		return nil, fmt.Errorf("the answer's type: %w", err)
	}
	if slices.ContainsFunc(config.Tools, func(t tool.Tool) bool { return t.Spec.Name == ToolName }) {
		return nil, fmt.Errorf("the tool name %q is kept for the answer: rename your tool", ToolName)
	}
	answer := func(reply message.AIMessage) chat.Update { return format.AnswerCalls(format.AsCall(reply)) }
	return build(config, format.AskTool, answer)
}

// NewNative is New for a provider that has a JSON-schema mode. The answer is the
// text of a reply, and no tool is added.
func NewNative[T any](config agent.Config) (*chat.Builder, error) {
	format, err := FormatOf[T]()
	if err != nil {
		return nil, fmt.Errorf("the answer's type: %w", err)
	}
	return build(config, format.AskNative, format.AnswerText)
}

// Read returns the answer of the latest turn. If that turn has none, the error
// wraps ErrNoResponse.
func Read[T any](state chat.State) (T, error) {
	var answer T
	if state.StructuredResponse == nil {
		return answer, fmt.Errorf("%w: the latest turn has not given one", ErrNoResponse)
	}
	err := json.Unmarshal(state.StructuredResponse, &answer)
	return answer, err
}

// IsResponse reports whether call gives an answer, and so asks for no real tool.
func IsResponse(call message.ToolCall) bool { return call.Name == ToolName }

// reminderID tells a reminder from what a user typed. It is not UTF-8, so no
// message that came from JSON can have it, and no server is sent an id.
const reminderID = "\xffreminder"

// IsReminder reports whether Remind made m. A reminder begins no turn.
func IsReminder(m message.BaseMessage) bool { return m.MessageID() == reminderID }

// AsCall helps with a server that cannot force a call, where a model may write
// its answer as text. If reply has no calls and f.Parse accepts its text, AsCall
// returns it with a call of ToolName in place of that text. Any other reply
// comes back as it is.
func (f Format) AsCall(reply message.AIMessage) message.AIMessage {
	if len(reply.ToolCalls) > 0 {
		return reply
	}
	if answer, err := f.Parse([]byte(reply.Text())); err == nil {
		reply.Content = message.Content{}
		reply.ToolCalls = []message.ToolCall{message.NewToolCall(message.NewCallID(), ToolName, string(answer))}
	}
	return reply
}

// build draws an agent whose requests go through ask and whose replies go
// through answer.
func build(config agent.Config, ask func(llm.Request) llm.Request, answer func(message.AIMessage) chat.Update) (*chat.Builder, error) {
	if model := config.Model; model != nil { // agent.New refuses a nil one
		config.Model = func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
			return model(ctx, ask(request))
		}
	}
	// To agent.New an answer would look like one more round of tools, so the
	// rounds are limited below, once answers have been taken out.
	unlimited := config
	if config.MaxRounds >= 0 { // agent.New refuses a negative one
		unlimited.MaxRounds = math.MaxInt
	}
	b, err := agent.New(unlimited)
	if err != nil {
		return nil, err
	}
	callModel := b.Nodes[agent.ModelNode]
	b.Nodes[agent.ModelNode] = Bounded(func(ctx context.Context, state chat.State) (chat.Update, error) {
		update, err := callModel(ctx, state)
		if err != nil {
			return chat.Update{}, err
		}
		return answer(update.Messages[0].(message.AIMessage)), nil
	})
	config.LimitRounds(b)
	b.Reduce = Reduce
	delete(b.Edges, agent.ModelNode)
	delete(b.Edges, agent.ToolsNode)
	b.AddRouter(agent.ModelNode, AfterModel, agent.ToolsNode, agent.ModelNode, graph.End)
	b.AddRouter(agent.ToolsNode, AfterTools, agent.ModelNode, graph.End)
	return b, nil
}
