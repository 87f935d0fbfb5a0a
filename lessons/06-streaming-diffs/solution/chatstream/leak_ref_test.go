package chatstream_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chatstream"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/stream"
	"example.com/agent-workbook/shared/mock"
)

const allModes = stream.Updates | stream.Values | stream.Tokens | stream.Progress

// Each reader stops at the nth event.
var readers = map[string]func(t *testing.T, events iter.Seq2[chatstream.Event, error], n int, cancel func()){
	"break": func(_ *testing.T, events iter.Seq2[chatstream.Event, error], n int, _ func()) {
		for range events {
			if n--; n == 0 {
				break
			}
		}
	},
	"return": func(_ *testing.T, events iter.Seq2[chatstream.Event, error], n int, _ func()) {
		for range events {
			if n--; n == 0 {
				return
			}
		}
	},
	"panic": func(t *testing.T, events iter.Seq2[chatstream.Event, error], n int, _ func()) {
		assert.PanicsWithValue(t, "the reader's own", func() {
			for range events {
				if n--; n == 0 {
					panic("the reader's own")
				}
			}
		})
	},
	"cancel": func(t *testing.T, events iter.Seq2[chatstream.Event, error], n int, cancel func()) {
		for _, err := range events {
			assert.True(t, err == nil || errors.Is(err, context.Canceled), err)
			if n--; n == 0 {
				cancel()
			}
		}
	},
}

func TestStoppingAtAnyEventLeaksNothing(t *testing.T) {
	before := goleak.IgnoreCurrent()
	options := mock.Options{Respond: func(request mock.Request) mock.Reply {
		if request.Messages[len(request.Messages)-1].Content == "Weather in Oslo?" {
			return mock.Forecast(request)
		}
		return mock.Reply{Content: "Sunny as ever."}
	}}
	thread, _ := newThread(t, options, chatstream.Announce)
	all, failures := collect(chatstream.StreamChat(t.Context(), thread, human("", "Weather in Oslo?"), allModes))
	require.Empty(t, failures)
	require.Len(t, all, 11)

	for name, read := range readers {
		for n := 1; n <= len(all); n++ {
			t.Run(fmt.Sprint(name, " at ", n), func(t *testing.T) {
				thread, model := newThread(t, options, chatstream.Announce)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				read(t, chatstream.StreamChat(ctx, thread, human("", "Weather in Oslo?"), allModes), n, cancel)
				assert.Zero(t, model.OpenBodies())

				steps := 1
				for _, event := range all[:n] {
					steps = max(steps, int(event.Checkpoint))
				}
				assert.Len(t, saved(t, thread), steps, "the thread holds what the reader was told, and no more")
				_, failures := collect(chatstream.StreamChat(t.Context(), thread, human("", "Hello"), stream.Updates))
				assert.Empty(t, failures, "the next turn works")
			})
		}
		goleak.VerifyNone(t, before)
	}
}

func TestLeavingASilentServerLeaksNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for name, read := range readers {
		thread, model := newThread(t, mock.Options{Script: []mock.Reply{{Content: "It is sunny in Oslo today.", Stall: true}}}, nil)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		read(t, chatstream.StreamChat(ctx, thread, human("", "Hello"), stream.Tokens), 1, cancel)
		assert.Zero(t, model.OpenBodies(), name)
		assert.Len(t, saved(t, thread), 1, "half a reply is not saved")
	}
}

func TestCancellingBeforeTheFirstByteLeaksNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	ctx, cancel := context.WithCancel(t.Context())
	thread, model := newThread(t, mock.Options{Respond: func(mock.Request) mock.Reply { cancel(); return mock.Reply{Hang: true} }}, nil)
	_, failures := collect(chatstream.StreamChat(ctx, thread, human("", "Hello"), allModes))
	require.ErrorIs(t, errors.Join(failures...), context.Canceled)
	assert.Zero(t, model.OpenBodies())
}
