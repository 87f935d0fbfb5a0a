package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/draw"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/12-interrupts/solution/desk"
	"example.com/agent-workbook/lessons/13-time-travel/solution/timetravel"
	"example.com/agent-workbook/shared/program"
)

// A traveller does what the flags ask of the desk's thread.
type traveller struct {
	options
	session *program.Session
	desk    *desk.Desk
}

// travel goes back if it is asked to, takes the turns, and draws the tree.
func (t traveller) travel(ctx context.Context) error {
	s := t.session
	hasTurns := len(s.Args) > 0 || s.Interactive
	ran := hasTurns || s.Demo || s.Resume || t.replay || t.edit != "" || len(t.answering.Answers) > 0
	var err error
	switch {
	case t.replay:
		err = t.desk.Play(ctx, session.Turn{Run: timetravel.Replay(t.desk.Thread, t.at)})
	case t.edit != "":
		err = t.rewrite(ctx, t.at, t.edit)
	case s.IsSet("at") && hasTurns:
		err = t.forkAtFirstTurn(ctx)
	case s.IsSet("at"):
		err = t.look(ctx)
	}
	if err != nil {
		return err
	}
	if ran || s.Show {
		if err := t.desk.Run(ctx); err != nil {
			return err
		}
	}
	if s.Demo {
		if err := t.fixThePlace(ctx); err != nil {
			return err
		}
	}
	if ran {
		s.Printf("\n")
	}
	if t.tree || ran && !s.JSON {
		return showTree(context.WithoutCancel(ctx), s, t.desk.Thread) // Ctrl-C is one way to end -i
	}
	return nil
}

func (t traveller) look(ctx context.Context) error {
	step, err := timetravel.At(ctx, t.desk.Thread, t.at)
	if err != nil {
		return err
	}
	next := "nothing"
	if len(step.Next) > 0 {
		next = strings.Join(draw.Nodes(step.Next), ", ")
	}
	t.session.Printf("at checkpoint %d; next: %s\n%s", t.at, next, draw.Messages(step.State.Messages, ""))
	t.session.Emit(step.State)
	return nil
}

func (t traveller) forkAtFirstTurn(ctx context.Context) error {
	forked := false
	t.desk.Stream = func(ctx context.Context, turn session.Turn) error {
		if !forked {
			forked, turn.Run = true, timetravel.Fork(t.desk.Thread, t.at, chat.Add(message.Human(turn.Text)))
		}
		return console.Chat{}.Play(ctx, t.session, turn)
	}
	_, err := timetravel.Line(ctx, t.desk.Thread, t.at) // refuse a wrong id before anyone types a turn
	return err
}

// rewrite edits the last message at a checkpoint, as the node that makes such
// messages. The new one has the old one's id, and so takes its place.
func (t traveller) rewrite(ctx context.Context, id int64, text string) error {
	step, err := timetravel.At(ctx, t.desk.Thread, id)
	if err != nil {
		return err
	}
	if len(step.State.Messages) == 0 {
		return fmt.Errorf("checkpoint %d has no message to edit", id)
	}
	old := step.State.Messages[len(step.State.Messages)-1]
	var node string
	var edited message.BaseMessage
	switch old := old.(type) {
	case message.HumanMessage:
		node, edited = graph.Start, message.Human(text)
	case message.AIMessage:
		node, edited = agent.ModelNode, message.AI(text) // in place of any calls too
	case message.ToolMessage:
		old.Content, old.IsError = message.Text(text), false
		node, edited = agent.ToolsNode, old
	default:
		return fmt.Errorf("checkpoint %d ends in a %s message, which -edit cannot rewrite", id, old.Type())
	}
	update := chat.Add(edited.WithID(old.MessageID()))
	if step, err = timetravel.Edit(ctx, t.desk.Thread, id, node, update); err != nil {
		return err
	}
	t.session.Emit(listed{step.Checkpoint, id, step.Writes, draw.Nodes(step.Next)})
	console.NewPrinter(t.session.Out).Row("edit", fmt.Sprintf("at checkpoint %d, %q becomes %q", id, old.Text(), text))
	return nil
}

// fixThePlace is the demonstration: it goes back to where the user was last
// looked up, says that they are in Oslo, and carries on.
func (t traveller) fixThePlace(ctx context.Context) error {
	history, err := timetravel.History(ctx, t.desk.Thread)
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(history) {
		if n := len(e.State.Messages); n > 0 {
			if result, ok := e.State.Messages[n-1].(message.ToolMessage); ok && result.Name == "get_user_location" {
				t.session.Printf("\n")
				if err := t.rewrite(ctx, e.Checkpoint, "Oslo"); err != nil {
					return err
				}
				return t.desk.Play(ctx, session.Turn{Run: t.desk.Thread.Resume()})
			}
		}
	}
	return errors.New("the model did not look the user up, so the demonstration has nothing to edit: try -db with -at and -edit")
}
