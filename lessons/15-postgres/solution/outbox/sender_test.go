package outbox_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/llm"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/chat"
	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/agent"
	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/checkpoint"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/conversation"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/percall"
	"example.com/agent-workbook/lessons/12-interrupts/solution/alert"
	"example.com/agent-workbook/lessons/15-postgres/solution/outbox"
	"example.com/agent-workbook/shared/exercisetest"
)

// alerter draws an agent that, in each turn, calls the alert for each of cities.
// Like some real models, its model uses the same call ids in every turn.
func alerter(x *exercisetest.T, send alert.Sender, split bool, cities ...string) *chat.Graph {
	model := func(_ context.Context, request llm.Request) (message.AIMessage, error) {
		if request.Messages[len(request.Messages)-1].Type() == message.TypeTool {
			return message.AI("Done."), nil
		}
		var calls []message.ToolCall
		for i, city := range cities {
			args := fmt.Sprintf(`{"city":%q,"message":"Stay in."}`, city)
			calls = append(calls, message.ToolCall{ID: fmt.Sprint("call_", i), Name: alert.Name, Args: json.RawMessage(args)})
		}
		return message.AI("", calls...), nil
	}
	b, err := agent.New(agent.Config{Model: model, Tools: []tool.Tool{alert.Tool(send)}})
	require.NoError(x, err, "The test could not draw its agent.")
	if split {
		percall.Split(b, 1)
	}
	g, err := b.Compile()
	require.NoError(x, err, "The test could not compile its agent.")
	return g
}

func ask() chat.Update { return chat.Add(message.Human("Send the alert.")) }

func finish(ctx context.Context, x *exercisetest.T, run chat.Run) error {
	for _, err := range run(ctx) {
		if err != nil {
			x.Solved(err)
			return err
		}
	}
	return nil
}

func sent(x *exercisetest.T, box outbox.Outbox) (cities []string) {
	entries, err := box.List(x.Context(), math.MaxInt64, 100)
	require.NoError(x, err, "The outbox could not be listed.")
	for _, entry := range slices.Backward(entries) {
		require.Equal(x, "Stay in.", entry.Message, "An alert's message was changed.")
		cities = append(cities, entry.City)
	}
	return cities
}

// keys returns a sender that asks KeyOf, and notes what it says.
func keys(noted *[]outbox.Key) alert.Sender {
	return func(ctx context.Context, _ alert.Alert) error {
		key, err := outbox.KeyOf(ctx)
		if err != nil {
			return graph.Halt(err)
		}
		*noted = append(*noted, key)
		return nil
	}
}

func TestExercise5_KeyIsThreadAndPlace(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A key must come from what is saved, or another replica could not make the same one.")
	var got []outbox.Key
	id := x.Word()
	x.Given("on thread %q, checkpoint 2 is a reply with two calls", id)
	thread := conversation.In(alerter(x, keys(&got), true, x.Cities(2)...), new(store.Memory), id)
	require.NoError(x, finish(t.Context(), x, thread.Start(ask())), "KeyOf failed.")
	require.ElementsMatch(x, []outbox.Key{{Thread: id, Place: "2.0"}, {Thread: id, Place: "2.1"}}, got, "The calls have the wrong keys.")
}

func TestExercise5_SendsEachCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A key that is too broad drops a real alert, and reports that it went out. The same words may be meant twice, and a model may use a call id again.")
	box, log, city := new(outbox.Memory), new(store.Memory), x.City()
	g := alerter(x, outbox.Sender(box), true, city, city)
	x.Given("two turns on thread a, and one on thread b; in each the model calls the same alert twice")
	for _, id := range []string{"a", "a", "b"} {
		require.NoError(x, finish(t.Context(), x, conversation.In(g, log, id).Start(ask())), "The turn failed.")
	}
	require.Equal(x, slices.Repeat([]string{city}, 6), sent(x, box), "The outbox does not hold one alert for each call.")
}

// lossy keeps each alert, and then fails, as when the database's answer is lost.
type lossy struct {
	outbox.Outbox
	err error
}

type runKey struct{}

func (l *lossy) Add(ctx context.Context, key outbox.Key, a alert.Alert) error {
	if ctx.Value(runKey{}) == nil {
		return errors.New("the outbox was not given the run's context, which holds its lease")
	}
	return errors.Join(l.Outbox.Add(ctx, key, a), l.err)
}

func TestExercise5_SendsOnceThoughRunTwice(t *testing.T) {
	x := exercisetest.Begin(t)
	lost, city, log := errors.New("the connection was lost"), x.City(), new(store.Memory)
	box, ctx := &lossy{Outbox: new(outbox.Memory), err: lost}, context.WithValue(t.Context(), runKey{}, true)
	replica := func() conversation.Thread {
		return conversation.In(alerter(x, outbox.Sender(box), true, city), log, "a")
	}
	x.Given("Add keeps the alert for %s, and then fails: %v", city, lost)
	x.Why("Told that the alert failed, a model calls again. That is a new call with a new key, and the city is warned twice.")
	require.ErrorIs(x, finish(ctx, x, replica().Start(ask())), lost, "The run did not stop with Add's error.")

	box.err = nil
	x.Given("the alert for %s went out, its step was not saved, and another replica resumes the thread", city)
	x.Why("The call runs again. Only its key can tell the outbox that it is the same one.")
	require.NoError(x, finish(ctx, x, replica().Resume()), "The second run failed.")
	require.Equal(x, []string{city}, sent(x, box), "The alert did not go out exactly once.")
}

func TestExercise5_KeysAChildByItsOutermostThread(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A subgraph's thread has the same id in every conversation. Keyed by that, one user's alert would block another's.")
	var got []outbox.Key
	inner, id := alerter(x, keys(&got), true, x.City()), x.Word()
	b := graph.New(chat.Reduce)
	b.AddNode("child", func(ctx context.Context, _ chat.State) (chat.Update, error) {
		place, _ := checkpoint.Here(ctx)
		child := conversation.In(inner, new(store.Memory), "alerter")
		child.Within = &place
		return chat.Update{}, finish(ctx, x, child.Start(ask()))
	})
	b.AddEdge(graph.Start, "child")
	b.AddEdge("child", graph.End)
	outer, err := b.Compile()
	require.NoError(x, err, "The test could not compile its graph.")
	x.Given("thread %q runs a child thread, \"alerter\", which makes the call", id)
	require.NoError(x, finish(t.Context(), x, conversation.In(outer, new(store.Memory), id).Start(ask())), "KeyOf failed.")
	require.Len(x, got, 1, "The tool did not run once.")
	require.Equal(x, id, got[0].Thread, "The key has the wrong Thread.")
	x.Why("The outermost place is shared by every call that the child makes. The call's own place tells them apart.")
	require.Equal(x, "1.0/alerter/2.0", got[0].Place, "The key has the wrong Place.")
}

func TestExercise5_RefusesACallWithNoKey(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("With no key of its own, an alert is either sent twice or taken for another. That is a bug in the program, which no model can fix.")
	box, cities := new(outbox.Memory), x.Cities(2)
	x.Given("the agent runs with no thread")
	require.ErrorIs(x, finish(t.Context(), x, alerter(x, outbox.Sender(box), true, cities...).Start(ask())), outbox.ErrNoKey, "The run did not stop with ErrNoKey.")
	x.Given("the agent was not split, so two calls share one task")
	thread := conversation.In(alerter(x, outbox.Sender(box), false, cities...), new(store.Memory), "a")
	require.ErrorIs(x, finish(t.Context(), x, thread.Start(ask())), outbox.ErrNoKey, "The run did not stop with ErrNoKey.")
	require.Empty(x, sent(x, box), "An alert went out with no key.")
}
