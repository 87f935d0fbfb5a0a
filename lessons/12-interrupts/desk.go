package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/session"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/console"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
	"example.com/agent-workbook/lessons/12-interrupts/solution/interrupt"
	"example.com/agent-workbook/shared/program"
)

// A desk stands between a thread and the person who approves its alerts.
type desk struct {
	session *program.Session
	thread  conversation.Thread
	decide  decider // nil if nobody is there to ask

	mu   sync.Mutex
	sent []alert.Alert // since they were last shown
}

func (d *desk) send(_ context.Context, a alert.Alert) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sent = append(d.sent, a)
	return nil
}

// play takes a turn as far as it can go: to its end, or to a question that has
// no answer yet. A pause is no failure.
func (d *desk) play(ctx context.Context, turn session.Turn) error {
	for decide := d.decide; ; {
		err := console.Chat{}.Play(ctx, d.session, turn)
		d.showSent()
		if !errors.Is(err, interrupt.ErrPaused) {
			return err
		}
		waiting, loadErr := interrupt.Pending(ctx, d.thread)
		if loadErr != nil || !interrupt.Paused(err) {
			d.showQuestions(waiting)
			return errors.Join(err, loadErr)
		}
		if decide == nil {
			d.showQuestions(waiting)
			return nil
		}
		answers, err := d.collect(waiting, decide)
		if err != nil || len(answers) == 0 || ctx.Err() != nil {
			return err
		}
		if len(answers) < len(waiting) {
			decide = nil // the rest were put off, so do not ask again
		}
		turn = session.Turn{Run: interrupt.Resume(d.thread, answers)}
	}
}

// collect puts each question to decide, and returns the answers that it got.
func (d *desk) collect(waiting []interrupt.Question, decide decider) (interrupt.Answers, error) {
	d.session.Emit(map[string][]interrupt.Question{"questions": waiting})
	answers := interrupt.Answers{}
	for _, question := range waiting {
		request := d.showQuestion(question)
		if decision, ok := decide(request); ok {
			answer, err := json.Marshal(decision)
			if err != nil {
				return nil, err
			}
			answers[question.ID] = answer
		}
	}
	return answers, nil
}

// close says how to answer whatever is still waiting, after listing it for -show.
func (d *desk) close(ctx context.Context) error {
	s := d.session
	waiting, err := interrupt.Pending(context.WithoutCancel(ctx), d.thread)
	if len(waiting) == 0 {
		return err
	}
	if s.Show {
		d.showQuestions(waiting)
	}
	if s.DB == "" {
		s.Printf("\nPaused, but this thread ends with its process. Answer now with -i, or keep it with -db FILE.\n")
	} else {
		s.Printf("\nPaused. Run again with the same -db and -thread, and -approve ID, -reject ID or -answer ID=JSON.\n")
	}
	return nil
}

func (d *desk) showQuestions(waiting []interrupt.Question) {
	if len(waiting) > 0 {
		d.session.Emit(map[string][]interrupt.Question{"questions": waiting})
	}
	for _, question := range waiting {
		d.showQuestion(question)
	}
}

func (d *desk) showQuestion(question interrupt.Question) (request approval.Request) {
	text := string(question.Value)
	if json.Unmarshal(question.Value, &request) == nil && request.Tool != "" { // another program may have asked
		text = request.Tool + " " + string(request.Args)
	}
	console.NewPrinter(d.session.Out).Row("asks", question.ID+" "+text)
	return request
}

// showSent lists alerts by city, since the order of sending depends on timing.
func (d *desk) showSent() {
	d.mu.Lock()
	defer d.mu.Unlock()
	slices.SortStableFunc(d.sent, func(a, b alert.Alert) int { return cmp.Compare(a.City, b.City) })
	for _, a := range d.sent {
		console.NewPrinter(d.session.Out).Row("SENT", "to "+a.City+": "+a.Message)
		d.session.Emit(map[string]alert.Alert{"sent": a})
	}
	d.sent = nil
}
