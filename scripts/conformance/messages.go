package conformance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/02-conversions/solution/history"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/10-context-window/solution/window"
	"example.com/agent-workbook/shared/mock"
)

func (c Case) playMessages(ctx context.Context, a action) (seen, error) {
	switch a.Do {
	case "merge":
		return merge(a)
	case "store":
		return decodeDumps(a)
	case "to_openai":
		return toOpenAI(ctx, a)
	case "from_openai":
		return fromOpenAI(ctx, a)
	case "trim":
		return trim(c.Conversation, a)
	}
	return nil, fmt.Errorf("unknown action %q", a.Do)
}

func merge(a action) (seen, error) {
	all, err := convert.Each(slices.Concat(a.Left, a.Right), caseMessage.runtime)
	if err != nil {
		return nil, err
	}
	all = chat.Add(all...).Messages
	state, failed := chat.Reduce(chat.State{Messages: all[:len(a.Left)]}, chat.Update{Messages: all[len(a.Left):]})
	messages, err := convert.Each(state.Messages, spell)
	return seen{"error": failureOf(failed), "messages": messages}, err
}

// decodeDumps reads each of LangChain's dumps of a message. Here the expected
// values are the inputs, so one that decodes to the message is seen as itself.
func decodeDumps(a action) (seen, error) {
	want, err := json.Marshal(a.Message)
	if err != nil {
		return nil, err
	}
	got := seen{}
	for _, key := range []string{"py_dict", "js_dict", "py_lc", "js_lc"} {
		dump, ok := a.Expect[key]
		if !ok {
			continue
		}
		decoded, err := decodeDump(dump)
		if err == nil {
			err = compare("message", want, decoded)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		got[key] = dump
	}
	return got, nil
}

func decodeDump(dump json.RawMessage) (caseMessage, error) {
	stored, err := history.Read(bytes.NewReader(fmt.Appendf(nil, "[%s]", dump)))
	if err != nil {
		return caseMessage{}, err
	}
	m, err := convert.ToRuntime(stored[0])
	if err != nil {
		return caseMessage{}, err
	}
	return spell(m)
}

// scripted returns a model that gives replies, and the mock behind it.
func scripted(replies []mock.Reply) (llm.Model, *mock.Model) {
	// Our client refuses a reply that was cut off, and LangChain reads on. With
	// no finish reason, what each makes of its broken arguments can be compared.
	replies = slices.Clone(replies)
	for i := range replies {
		if replies[i].FinishReason == "length" {
			replies[i].FinishReason = ""
		}
	}
	server := mock.New(mock.Options{Script: replies})
	return wire.New(wire.Config{BaseURL: mock.BaseURL, APIKey: "none", Model: "scripted", HTTP: server.HTTPClient()}).Reply, server
}

// sentRequest is what the cases check of a request, read from its bytes.
type sentRequest struct {
	Messages   json.RawMessage `json:"messages"`
	ToolChoice json.RawMessage `json:"tool_choice"`
	Tools      []struct {
		Function toolSchema `json:"function"`
	} `json:"tools"`
}

func sentTo(server *mock.Model) ([]sentRequest, error) {
	return convert.Each(server.Requests(), func(request mock.Request) (sent sentRequest, err error) {
		err = json.Unmarshal(request.Raw, &sent)
		return sent, err
	})
}

func toOpenAI(ctx context.Context, a action) (seen, error) {
	messages, err := convert.Each(a.Messages, caseMessage.runtime)
	if err != nil {
		return nil, err
	}
	model, server := scripted([]mock.Reply{{Content: "ok"}})
	_, refusal := model(ctx, llm.Request{Messages: messages}) // what was sent counts, even if it was refused
	sent, err := sentTo(server)
	if err != nil || len(sent) == 0 {
		return nil, cmp.Or(err, refusal, errors.New("no request was sent"))
	}
	return seen{"wire": sent[0].Messages}, nil
}

func fromOpenAI(ctx context.Context, a action) (seen, error) {
	model, _ := scripted([]mock.Reply{a.Reply})
	reply, err := model(ctx, llm.Request{Messages: chat.Messages{message.Human("hello")}})
	if err != nil {
		return nil, err
	}
	spelt, err := spellBare(reply)
	return seen{"message": spelt}, err
}

func trim(conversation []caseMessage, a action) (seen, error) {
	messages, err := convert.Each(conversation, caseMessage.runtime)
	if err != nil {
		return nil, err
	}
	one := func(message.BaseMessage) int { return 1 }
	ids := []string{}
	for _, m := range window.KeepLast(messages, window.Keep{Max: a.Max, Count: one, System: a.KeepSystem, StartOn: a.StartOn}) {
		ids = append(ids, m.MessageID())
	}
	return seen{"ids": ids}, nil
}
