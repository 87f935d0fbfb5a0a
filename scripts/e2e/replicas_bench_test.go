//go:build unix

package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/08-chat-service/solution/chatclient"
	"example.com/agent-workbook/scripts/e2e/rig"
	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/pgtest"
)

// BenchmarkReplicas holds 1,000 conversations of three turns at once. The mock
// takes a second over each of a conversation's seven requests, and Postgres
// flushes each commit to disk. A conversation's turns go to the replicas in turn.
func BenchmarkReplicas(b *testing.B) {
	program := rig.Build(b, "15-postgres")
	for _, count := range []int{1, 2} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			model := rig.NewModel(b, mock.Options{Delay: time.Second, Forget: true})
			loadReplicas(b, cluster{b, program, pgtest.Start(b, "fsync = on", "shared_buffers = 128MB", "max_wal_size = 1GB"), model}, count)
		})
	}
}

func loadReplicas(b *testing.B, c cluster, count int) {
	const conversations = 1000
	turns := []string{"what is the weather outside?", "Are you sure?", "And in Oslo?"}
	replicas := make([]*rig.Server, count)
	for i := range replicas {
		replicas[i] = c.start(fmt.Sprint("&application_name=replica", i))
	}
	transport := &http.Transport{MaxIdleConnsPerHost: conversations}
	defer transport.CloseIdleConnections()
	conn := pgtest.Connect(b, c.postgres.URL)

	var mu sync.Mutex
	var latencies []time.Duration
	var failures []error
	converse := func(n int) {
		for i, text := range turns {
			client, began := chatclient.Client{URL: replicas[(n+i)%count].URL, HTTP: &http.Client{Transport: transport}}, time.Now()
			_, _, err := client.Chat(b.Context(), fmt.Sprint("thread ", n), chatclient.User(fmt.Sprint("q", i), text))
			mu.Lock()
			if latencies = append(latencies, time.Since(began)); err != nil {
				failures = append(failures, err)
			}
			mu.Unlock()
		}
	}
	var threads, mostConnections, mostRuns int
	for b.Loop() {
		var all sync.WaitGroup
		for range conversations {
			threads++
			n := threads
			all.Go(func() { converse(n) })
		}
		done := make(chan struct{})
		go func() { all.Wait(); close(done) }()
		for tick, running := time.Tick(100*time.Millisecond), true; running; {
			select {
			case <-done:
				running = false
			case <-tick:
				var connections, runs int
				require.NoError(b, conn.QueryRow(b.Context(), `SELECT coalesce(max(n), 0), (SELECT count(*) FROM leases) FROM
					(SELECT count(*) AS n FROM pg_stat_activity WHERE application_name LIKE 'replica%' GROUP BY application_name) AS each`).Scan(&connections, &runs))
				mostConnections, mostRuns = max(mostConnections, connections), max(mostRuns, runs)
			}
		}
	}

	var records, bytes, peak, cpu float64
	require.NoError(b, conn.QueryRow(b.Context(), "SELECT count(*), pg_total_relation_size('records') FROM records").Scan(&records, &bytes))
	for _, replica := range replicas {
		mb, _ := replica.PeakMB() // 0 where it cannot be read
		exit := replica.Stop()
		peak, cpu = max(peak, mb), cpu+(exit.UserTime()+exit.SystemTime()).Seconds()
	}
	slices.Sort(latencies)
	total := float64(len(latencies))
	figures := map[string]float64{
		"turns/s": total / b.Elapsed().Seconds(), "p50-s": latencies[len(latencies)/2].Seconds(), "p99-s": latencies[len(latencies)*99/100].Seconds(),
		"errors": float64(len(failures)), "peak-MB": peak, "connections": float64(mostConnections), "runs-at-once": float64(mostRuns),
		"records/turn": records / total, "cpu-ms/turn": 1000 * cpu / total, "kB/turn": bytes / total / 1000,
	}
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
	require.Empty(b, failures[:min(len(failures), 3)], "%.1f", figures)
	require.LessOrEqual(b, mostConnections, 20, "%.1f", figures)
	require.Less(b, peak, 300.0, "%.1f", figures)
}
