package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/forecaster"
	"example.com/agent-workbook/scripts/workbook/internal/figure"
	"example.com/agent-workbook/shared/mock"
)

// A recorder puts one stepper together as its run goes.
type recorder struct {
	figure.Stepper
	ctx context.Context

	// notes has the words for each frame, as "TITLE. NOTE". A title comes from the
	// run, so a run that changes its course no longer fits its notes, and fails.
	notes   []string
	request *llm.Request // the one that the model got since the last frame
	names   []string     // the ids of messages, which are random, in order of appearance
}

// failure is what check panics with, so that a stepper reads as a plain script.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func record(script func(*recorder)) (stepper figure.Stepper, err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case failure:
			err = recovered.error
		default:
			panic(recovered)
		}
	}()
	r := &recorder{ctx: forecaster.WithUser(context.Background(), "1")}
	script(r)
	if len(r.Frames) < len(r.notes) {
		return r.Stepper, fmt.Errorf("the run ended before the note %q", r.notes[len(r.Frames)])
	}
	return r.Stepper, nil
}

// model returns the mock, behind the real client, and keeps each request.
func (r *recorder) model() llm.Model {
	client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "mock", HTTP: mock.New(mock.Options{}).HTTPClient()})
	return func(ctx context.Context, request llm.Request) (message.AIMessage, error) {
		r.request = &request
		return client.Reply(ctx, request)
	}
}

// frame adds a frame, with the next note.
func (r *recorder) frame(title string, lit, next []string, panels ...figure.Panel) {
	if len(r.Frames) == len(r.notes) {
		check(fmt.Errorf("the run went on to %q, which has no note", title))
	}
	note, fits := strings.CutPrefix(r.notes[len(r.Frames)], title+". ")
	if !fits {
		check(fmt.Errorf("the run came to %q, but the note is %q", title, note))
	}
	r.Frames = append(r.Frames, figure.Frame{Title: title, Note: note, Lit: lit, Next: next, Panels: panels})
	r.request = nil
}

// stepFrame adds the frame of a step, lighting the nodes that wrote.
func stepFrame[S, U any](r *recorder, step graph.Step[S, U], panels ...figure.Panel) {
	var ran []string
	for _, write := range step.Writes {
		ran = append(ran, write.Node)
	}
	title := strings.Join(ran, ", ") + " ran"
	if slices.Equal(ran, []string{graph.Start}) {
		title = "The input"
	}
	r.frame(title, ran, due(step.Next), panels...)
}

func due(tasks []graph.Task) []string {
	if len(tasks) == 0 {
		return []string{graph.End}
	}
	var nodes []string
	for _, task := range tasks {
		nodes = append(nodes, task.Node)
	}
	return nodes
}

// A grid gives the column and the row of each node.
type grid map[string][2]int

// cycle is the grid of a graph in which the model goes round with one other node.
func cycle(other string) grid {
	return grid{graph.Start: {0, 0}, "model": {1, 0}, graph.End: {2, 0}, other: {1, 1}}
}

// addGraph lays a graph's links out. The prefix tells its nodes from another graph's.
func (r *recorder) addGraph(title, prefix string, links []graph.Link, places grid) {
	g := figure.Graph{Title: title}
	for _, link := range links {
		g.Edges = append(g.Edges, figure.Edge{From: prefix + link.From, To: prefix + link.To, Routed: link.Routed})
		for _, name := range []string{link.From, link.To} {
			place, ok := places[name]
			if !ok {
				check(fmt.Errorf("node %q has no place on the grid", name))
			}
			label := strings.ReplaceAll(draw.Name(name), ":", " ")
			if node := (figure.Node{ID: prefix + name, Label: label, Column: place[0], Row: place[1]}); !slices.Contains(g.Nodes, node) {
				g.Nodes = append(g.Nodes, node)
			}
		}
	}
	r.Graphs = append(r.Graphs, g)
}

func ask(text string) chat.Update { return chat.Add(message.Human(text)) }
