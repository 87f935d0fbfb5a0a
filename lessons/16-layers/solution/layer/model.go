package layer

import (
	"context"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
)

// toolsFor returns the tools of one step: s.fixed, and then those that each
// layer's ToolsFor returns for state, in the order of the list. If a ToolsFor
// fails, so does toolsFor, with that error put through blame.
func (s *stack) toolsFor(ctx context.Context, state chat.State) (toolset, error) {
	tools := s.fixed
	for _, l := range s.layers {
		if l.ToolsFor == nil {
			continue
		}
		more, err := l.ToolsFor(ctx, state)
		if err != nil {
			return toolset{}, blame(l, err)
		}
		tools, err = tools.with(l, more)
		if err != nil {
			return toolset{}, err
		}
	}
	return tools, nil
}

// askModel does what the node from agent.CallModel does, through the layers.
//
// The system prompt is s.system and then each layer's Prompt, in the order of
// the list, with a blank line between them. Empty texts are left out. If a Prompt
// fails, nothing is sent, and its error is put through blame.
//
// The request offers tools, and carries state. It passes each layer's WrapModel,
// the first layer's first, and ends at s.model.
func (s *stack) askModel(ctx context.Context, state chat.State, tools toolset) (chat.Update, error) {
	system, err := s.systemPrompt(ctx, state)
	if err != nil {
		return chat.Update{}, err
	}
	chain := chainModel(s.layers, s.model)
	model := func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		return chain(ctx, Request{Request: request, State: state})
	}
	return agent.CallModel(model, system, tools.box.Specs())(ctx, state)
}

func (s *stack) systemPrompt(ctx context.Context, state chat.State) (string, error) {
	texts := []string{s.system}
	for _, l := range s.layers {
		if l.Prompt == nil {
			continue
		}
		text, err := l.Prompt(ctx, state)
		if err != nil {
			return "", blame(l, err)
		}
		texts = append(texts, text)
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	return strings.Join(texts, "\n\n"), nil
}

// chainModel wraps from the inside out, so that the first layer is outermost.
func chainModel(layers []Layer, model Model) Model {
	for _, l := range slices.Backward(layers) {
		if l.WrapModel == nil {
			continue
		}
		wrap, next := l.WrapModel, model
		model = func(ctx context.Context, request Request) (message.AIMessage, error) {
			return wrap(ctx, request, next)
		}
	}
	return model
}
