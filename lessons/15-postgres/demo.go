package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/lessons/15-postgres/solution/app"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/shared/program"
)

var errDied = errors.New("it dies, after the tool has run and before the step is saved")

// mortal is the store as one replica sees it: once that is dead, nothing is saved.
type mortal struct {
	store.Store
	dead atomic.Bool
}

func (m *mortal) Append(ctx context.Context, thread string, record store.Record) error {
	if m.dead.Load() {
		return errDied
	}
	return m.Store.Append(ctx, thread, record)
}

// demo plays two replicas on one store. The first dies at the worst moment.
func demo(ctx context.Context, s *program.Session, o options) error {
	shared := app.InMemory()
	send := outbox.Sender(shared.Outbox)
	if o.naive {
		var count atomic.Int64
		send = func(ctx context.Context, a alert.Alert) error {
			return shared.Outbox.Add(ctx, outbox.Key{Place: fmt.Sprint(count.Add(1))}, a)
		}
	}
	doomed := &mortal{Store: shared.Store}
	g, err := app.Agent(newModel(s, o), func(ctx context.Context, a alert.Alert) error {
		err := send(ctx, a)
		if err == nil {
			s.Printf("           %s runs for %s\n", alert.Name, a.City)
			doomed.dead.Store(true)
		}
		return err
	}, o.budget)
	if err != nil {
		return err
	}
	a, b := shared.Service(g), shared.Service(g)
	a.Leases = &lease.Local{Store: doomed}

	const text = "Send a storm alert for Oslo"
	s.Printf("replica A  gets %q\n", text)
	pause, err := play(ctx, s, a, service.Turn([]message.SerializedMessage{{ID: "q1", Type: message.TypeHuman, Content: message.Text(text)}}))
	if err != nil {
		return err
	}
	approval := interrupt.Answers{}
	for _, question := range pause.Questions {
		approval[question.ID] = json.RawMessage(`{"approve":true}`)
	}
	s.Printf("replica A  gets your approval\n")
	if _, err := play(ctx, s, a, app.Answer(approval)); errors.Is(err, errDied) {
		s.Printf("           %v\n", errDied)
	} else if err != nil {
		return err
	}
	s.Printf("replica B  gets the same approval, since you heard nothing\n")
	if _, err := play(ctx, s, b, app.Answer(approval)); err != nil {
		return err
	}

	sent, err := shared.Outbox.List(ctx, math.MaxInt64, math.MaxInt)
	s.Printf("\nAlerts that went out: %d\n", len(sent))
	for _, entry := range slices.Backward(sent) {
		s.Println(session.Hang("  ", entry.City+": "+entry.Message, 0))
	}
	s.Emit(map[string][]outbox.Entry{"alerts": sent})
	return err
}

// play does job on one replica, and prints how it ends.
func play(ctx context.Context, s *program.Session, replica *service.Service, job service.Job) (app.Pause, error) {
	var pause app.Pause
	for event, err := range replica.Stream(ctx, "storm", job) {
		if err != nil {
			return pause, err
		}
		if !event.Last {
			continue
		}
		s.Emit(map[string]json.RawMessage{event.Name: event.Data})
		var answer message.ChatMessage
		if err := errors.Join(json.Unmarshal(event.Data, &pause), json.Unmarshal(event.Data, &answer)); err != nil {
			return pause, err
		}
		for _, question := range pause.Questions {
			s.Printf("           pauses, with question %s\n", question.ID)
		}
		if event.Name == service.EventDone {
			s.Println(session.Hang("           answers: ", answer.Content, 0))
		}
	}
	return pause, nil
}
