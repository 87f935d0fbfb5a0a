package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/program"
	"example.com/agent-workbook/shared/term"
)

const (
	plotTurns    = 100
	userName     = "Ada"
	introduction = "My name is " + userName + "."
	lastQuestion = "What is my name?"
)

var cities = []string{"Oslo", "Lima", "Accra", "Hanoi", "Perth", "Quito", "Tunis"}

// outcome is how one strategy did over the long conversation.
type outcome struct {
	Keep      string `json:"keep"`
	Tokens    []int  `json:"tokens"` // of each turn's largest request, as the server counted
	Requests  int    `json:"requests"`
	Total     int    `json:"total_tokens"` // of all requests, those for summaries included
	Messages  int    `json:"messages"`     // in the thread at the end
	Answer    string `json:"answer"`       // to the last question
	KnowsName bool   `json:"knows_name"`

	strategy strategy
}

func question(turn, last int) string {
	switch turn {
	case 1:
		return introduction
	case last:
		return lastQuestion
	}
	return "What is the weather in " + cities[turn%len(cities)] + "?"
}

func measure(ctx context.Context, model llm.Model, how strategy, budget, turns int) (outcome, error) {
	o := outcome{Keep: how.name, Tokens: make([]int, turns), strategy: how}
	turn := 1
	g, err := newForecaster(func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		reply, err := model(ctx, request)
		o.Tokens[turn-1] = max(o.Tokens[turn-1], reply.Usage.PromptTokens)
		o.Total += reply.Usage.PromptTokens
		o.Requests++
		return reply, err
	}, how.name, budget)
	if err != nil {
		return outcome{}, err
	}
	// Each turn is put on top of the last step, as a thread does after loading it.
	var at chat.Step
	for ; turn <= turns; turn++ {
		if at, err = g.Inject(at, graph.Start, chat.Add(message.Human(question(turn, turns)))); err != nil {
			return outcome{}, err
		}
		for at, err = range g.Steps(ctx, at) {
			if err != nil {
				return outcome{}, fmt.Errorf("turn %d with %s: %w", turn, how.label, err)
			}
		}
	}
	o.Messages = len(at.State.Messages)
	o.Answer = at.State.Messages[o.Messages-1].Text()
	o.KnowsName = strings.Contains(o.Answer, userName)
	return o, nil
}

func compare(ctx context.Context, s *program.Session, model llm.Model, ways []strategy, budget, turns int) error {
	var outcomes []outcome
	figures := [][]string{{"", "", "largest request", "requests", "tokens sent", "messages in the thread"}}
	var answers [][]string
	for _, how := range ways {
		o, err := measure(ctx, model, how, budget, turns)
		if err != nil {
			return err
		}
		s.Emit(o)
		outcomes = append(outcomes, o)
		figures = append(figures, []string{
			string(how.mark), how.label, strconv.Itoa(slices.Max(o.Tokens)), strconv.Itoa(o.Requests), strconv.Itoa(o.Total), strconv.Itoa(o.Messages),
		})
		answers = append(answers, []string{string(how.mark), how.label, o.Answer})
	}
	s.Printf("Tokens in each turn's largest request, with a budget of %d\n\n%s\n%s\n", budget, plot(outcomes), term.Table(figures))
	s.Printf("Turn 1 said %q Turn %d asks %q\n\n%s", introduction, turns, lastQuestion, term.Table(answers))
	return nil
}
