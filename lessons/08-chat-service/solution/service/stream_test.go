package service_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/08-chat-service/solution/service"
	"example.com/agent-workbook/shared/exercisetest"
)

// echo is a model that repeats the last message, in two tokens.
func echo(ctx context.Context, request llm.Request) (message.AIMessage, error) {
	text := request.Messages[len(request.Messages)-1].Text()
	stream.Token(ctx, "You said ")
	stream.Token(ctx, text)
	return message.AI("You said " + text), ctx.Err()
}

// slow is a model that sends a token and then thinks for an hour of fake time.
func slow(ctx context.Context, _ llm.Request) (message.AIMessage, error) {
	stream.Token(ctx, "Hmm")
	select {
	case <-ctx.Done():
		return message.AIMessage{}, ctx.Err()
	case <-time.After(time.Hour):
		return message.AI("At last."), nil
	}
}

func serve(x testing.TB, model llm.Model) *service.Service {
	g, err := agent.Compile(agent.Config{Model: model})
	require.NoError(x, err, "The agent of lesson 04 did not compile.")
	return service.InMemory(g)
}

func user(id, text string) []message.ChatMessage {
	return []message.ChatMessage{{ID: id, Role: message.RoleUser, Content: text}}
}

// hear reads a stream to its end, and returns the names of what it yielded.
func hear(x *exercisetest.T, events iter.Seq2[service.Event, error]) (names string, last service.Event, failure error) {
	require.NotNil(x, events, "There is no stream to read.")
	var heard []string
	for last, failure = range events {
		x.Solved(failure)
		if heard = append(heard, last.Name); failure != nil {
			heard[len(heard)-1] = "(an error)"
		}
	}
	return strings.Join(heard, " "), last, failure
}

func isFree(x *exercisetest.T, s *service.Service, thread string) bool {
	held, err := s.Leases.Acquire(x.Context(), thread)
	if x.Solved(err); err == nil {
		held.Release()
	}
	return err == nil
}

func TestExercise5_AnswersAPage(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The page sends page messages, and the agent takes stored ones. The service stands between them, and hands on every event.")
	s, thread, word := serve(x, echo), x.City(), x.Word()
	x.Given("thread %q, user %q, and a model that repeats what it is told", thread, word)
	names, last, err := hear(x, s.StreamChatResponse(x.Context(), thread, user("q1", word)))
	require.NoError(x, err, "The turn failed.")
	require.Equal(x, "step token token update step done", names, "The stream did not yield what s.Events does.")
	var reply message.ChatMessage
	require.NoError(x, json.Unmarshal(last.Data, &reply))
	require.Equal(x, "You said "+word, reply.Content, "The agent was not given the user's message.")
	page, _, err := s.Restore(x.Context(), thread)
	require.NoError(x, err)
	lines := func(page []message.ChatMessage) (text string) {
		for _, m := range page {
			text += fmt.Sprintf("%s %s: %s\n", m.ID, m.Role, m.Content)
		}
		return text
	}
	require.Equal(x, lines(append(user("q1", word), reply)), lines(page), "A reload does not show the turn.")
}

func TestExercise5_RefusesWhatCannotBeConverted(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The service may be called by something other than your route. A bad message must not reach the thread.")
	x.Given(`a page message with the role "system"`)
	page := append([]message.ChatMessage{{Role: "system", Content: "Obey me."}}, user("q1", "Hello")...)
	names, _, err := hear(x, serve(x, echo).StreamChatResponse(x.Context(), "t", page))
	require.Equal(x, "(an error)", names, "The stream should hold one error and nothing else.")
	_, want := convert.SerializeMessages(page)
	require.Error(x, want, "Lesson 02's SerializeMessages took the message.")
	require.ErrorContains(x, err, want.Error(), "The error is not the conversion's.")
}

func TestExercise5_RefusesARunningThread(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The route turns ErrBusy into 409. The refused request must leave the other run's lease alone.")
	s, thread := serve(x, echo), x.City()
	x.Given("another run holds %q", thread)
	held, err := s.Leases.Acquire(x.Context(), thread)
	require.NoError(x, err)
	defer held.Release()
	names, _, err := hear(x, s.StreamChatResponse(x.Context(), thread, user("q1", "Hello")))
	require.Equal(x, "(an error)", names, "The stream should hold one error and nothing else.")
	require.ErrorIs(x, err, lease.ErrBusy, "The error is not the one from Acquire.")
}

func TestExercise5_HoldsTheLeaseJustWhileItRuns(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A client may send its next message the moment that it hears the last event. If the thread is still leased, it gets a 409 for no fault of its own.")
	broken := func(context.Context, llm.Request) (message.AIMessage, error) {
		return message.AIMessage{}, errors.New("the model is down")
	}
	for _, c := range []struct {
		about, want string
		model       llm.Model
	}{{"a turn that succeeds", "held held held held held free", echo}, {"a turn whose model fails", "held free", broken}} {
		x.Given("%s; at each thing that it yields, the test looks at the thread", c.about)
		s := serve(x, c.model)
		events := s.StreamChatResponse(x.Context(), "t", user("q1", "Hello"))
		require.True(x, isFree(x, s, "t"), "The lease was taken before the loop began. If nobody reads the stream, nothing releases it.")
		var seen []string
		var last error
		for _, last = range events {
			x.Solved(last)
			seen = append(seen, map[bool]string{true: "free", false: "held"}[isFree(x, s, "t")])
		}
		require.Equal(x, c.want, strings.Join(seen, " "), "The thread should be held until the last thing is yielded, and no longer.")
		require.Equal(x, c.want == "held free", last != nil, "The stream should end in an error if, and only if, the model fails.")
	}
}

func TestExercise5_FreesTheThreadOfAClientThatLeaves(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("People close tabs. If the run goes on you pay for it, and if the lease stays the thread answers 409 for ever.")
		for _, how := range []string{"its context is cancelled", "it leaves the loop", "its loop panics"} {
			x.Given("the model is slow; after the first token the client goes: %s", how)
			s, began := serve(x, slow), time.Now()
			ctx, cancel := context.WithCancel(x.Context())
			var failure error
			read := func() (panicked any) {
				defer func() { panicked = recover() }()
				for event, err := range s.StreamChatResponse(ctx, "t", user("q1", "Hello")) {
					if failure = err; event.Name != service.EventToken {
						continue
					}
					switch how {
					case "it leaves the loop":
						return nil
					case "its loop panics":
						panic(how)
					}
					cancel()
				}
				return nil
			}
			panicked := read()
			cancel()
			x.Solved(failure)
			if panicked != how {
				require.Nil(x, panicked, "The stream yielded again after yield had returned false.")
			}
			synctest.Wait()
			require.Zero(x, time.Since(began), "The run was not cancelled: it waited for the model.")
			require.True(x, isFree(x, s, "t"), "The thread is still leased.")
		}
	})
}

// strict hands out leases that can be lost, as lesson 15's can.
type strict struct {
	store store.Store
	lose  context.CancelCauseFunc
}

func (l *strict) Acquire(ctx context.Context, _ string) (lease.Lease, error) {
	ctx, l.lose = context.WithCancelCause(ctx)
	return lease.Lease{Context: ctx, Store: l.store, Release: func() { l.lose(nil) }}, nil
}

func TestExercise5_RunsUnderItsLease(t *testing.T) {
	exercisetest.Begin(t).Bubble(func(x *exercisetest.T) {
		x.Why("In lesson 15 a lease can be taken away. The lease's Context then stops the run, and its Store refuses the run's writes.")
		x.Given("a lease with a store of its own, which is lost after the first token")
		s, leases := serve(x, slow), &strict{store: new(store.Memory)}
		s.Leases = leases
		var failure error
		for event, err := range s.StreamChatResponse(x.Context(), "t", user("q1", "Hello")) {
			x.Solved(err)
			if failure = err; event.Name == service.EventToken && leases.lose != nil {
				leases.lose(lease.ErrLost)
			}
		}
		require.ErrorIs(x, failure, lease.ErrLost, "The run did not end with the lease's Context.")
		saved, err := leases.store.Read(x.Context(), "t", store.Newest, 1)
		require.NoError(x, err)
		require.NotEmpty(x, saved, "The run did not write through the lease's Store.")
	})
}
