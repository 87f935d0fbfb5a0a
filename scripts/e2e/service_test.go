package e2e_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/scripts/e2e/rig"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
)

func TestServiceLosesNoFinishedStep(t *testing.T) {
	rig.Require(t)
	program := rig.Build(t, "08-chat-service")
	for _, how := range []string{"kill", "Ctrl-C"} {
		if how == "Ctrl-C" && runtime.GOOS == "windows" {
			continue // one process cannot send it to another
		}
		t.Run(how, func(t *testing.T) {
			model, db := rig.NewModel(t, mock.Options{}), filepath.Join(t.TempDir(), "threads.db")
			server := rig.Start(t, program, model.Env, "-live", "-db", db)
			question := chatclient.User("q1", "what is the weather outside?")
			gate, failed := model.Hold("sunny in Florida"), make(chan error, 1)
			go func() {
				_, _, err := chatclient.Client{URL: server.URL}.Chat(t.Context(), "trip", question)
				failed <- err
			}()
			rig.Await(t, gate.Arrived, "the third request")
			if how == "kill" {
				server.Kill()
				require.Error(t, <-failed)
			} else {
				require.Zero(t, server.Stop().ExitCode(), server.Output())
				require.Equal(t, "unavailable", errkind.Of(<-failed))
				require.NoFileExists(t, db+"-wal", "the database was closed")
			}
			require.NotContains(t, server.Output(), "weather")
			require.NotContains(t, server.Output(), rig.Key)

			client := chatclient.Client{URL: rig.Start(t, program, model.Env, "-live", "-db", db).URL}
			answer, _, err := client.Chat(t.Context(), "trip", question)
			require.NoError(t, err)
			require.Len(t, model.Requests(), 3, "no finished step ran again")
			shown, err := client.Messages(t.Context(), "trip")
			require.NoError(t, err)
			require.Equal(t, []message.ChatMessage{question, answer}, shown)
		})
	}
}

// BenchmarkService holds 200 conversations of three turns at once, with a real
// process on SQLite. The mock takes 200 ms to begin each reply.
func BenchmarkService(b *testing.B) {
	const conversations = 200
	turns := []string{"what is the weather outside?", "Are you sure?", "And in Oslo?"}
	model := rig.NewModel(b, mock.Options{Delay: 200 * time.Millisecond, TokenDelay: 5 * time.Millisecond, Forget: true})
	server := rig.Start(b, rig.Build(b, "08-chat-service"), model.Env, "-live", "-db", filepath.Join(b.TempDir(), "threads.db"))
	client := chatclient.Client{URL: server.URL}
	var failures, lost, threads atomic.Int64
	converse := func() {
		thread := fmt.Sprint("thread ", threads.Add(1))
		var said []message.ChatMessage
		for i, text := range turns {
			question := chatclient.User(fmt.Sprint("q", i), text)
			answer, _, err := client.Chat(b.Context(), thread, question)
			if err != nil {
				failures.Add(1)
				b.Error(err)
				return
			}
			said = append(said, question, answer)
		}
		shown, err := client.Messages(b.Context(), thread)
		if err != nil || len(shown) > len(said) {
			failures.Add(1)
			b.Errorf("%s shows %d messages of %d: %v", thread, len(shown), len(said), err)
		}
		for _, m := range said {
			if !slices.ContainsFunc(shown, func(s message.ChatMessage) bool { return s.ID == m.ID && s.Content == m.Content }) {
				lost.Add(1)
			}
		}
	}
	for b.Loop() {
		var all sync.WaitGroup
		for range conversations {
			all.Go(converse)
		}
		all.Wait()
	}
	b.ReportMetric(float64(failures.Load()), "errors")
	b.ReportMetric(float64(lost.Load()), "lost-messages")
	b.ReportMetric(float64(threads.Load())*float64(len(turns))/b.Elapsed().Seconds(), "turns/s")
	require.Zero(b, lost.Load())
	if peak, ok := server.PeakMB(); ok {
		b.ReportMetric(peak, "peak-MB")
		require.Less(b, peak, 200.0)
	}
}
