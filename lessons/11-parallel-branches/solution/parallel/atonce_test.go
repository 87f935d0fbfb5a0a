package parallel_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
	"example.com/agent-workbook/shared/exercisetest"
)

// results runs AtOnce on work that cannot fail.
func results[T, R any](x *exercisetest.T, limit int, items []T, work func(T) R) []R {
	var all []R
	for _, outcome := range parallel.AtOnce(limit, items, func(item T) (R, error) { return work(item), nil }) {
		require.NoError(x, outcome.Err, "An outcome has an error, though no call failed.")
		all = append(all, outcome.Result)
	}
	require.Equal(x, len(items), len(all), "AtOnce must return one outcome for each item.")
	return all
}

func TestExercise1_CallsWorkOnEveryItem(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Each item is a task, and a task that is skipped is an update that is lost.")
	x.Bubble(func(x *exercisetest.T) {
		for _, n := range []int{3, 1, 0, 7} {
			cities := x.Cities(n)
			x.Given("items  %q\nwork   strings.ToUpper\nlimit  2", cities)
			got := results(x, 2, cities, strings.ToUpper)
			require.Equal(x, strings.ToUpper(strings.Join(cities, " ")), strings.Join(got, " "), "The outcomes hold other results.")
		}
	})
}

func TestExercise1_KeepsTheOrderOfTheItems(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Writes are applied in this order. If it followed the clock, the same run would give another state each time.")
	x.Bubble(func(x *exercisetest.T) {
		waits := []int{3, 1, 4, 2}
		x.Given("items  %v\nwork   waits that many seconds, and returns its item\nlimit  4", waits)
		got := results(x, 4, waits, func(n int) int { time.Sleep(time.Duration(n) * time.Second); return n })
		require.Equal(x, waits, got, "The outcomes are not in the order of the items.")
	})
}

func TestExercise1_AWaitingItemHasNoGoroutine(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Goroutines that wait for their turn each have a stack, and get that turn in no fixed order. Wait for room before you start one, or share a few workers.")
	x.Given("items  500\nlimit  3")
	x.Bubble(func(x *exercisetest.T) {
		before, release := runtime.NumGoroutine(), make(chan struct{})
		var during int
		go func() {
			synctest.Wait()
			during = runtime.NumGoroutine() - before
			close(release)
		}()
		defer func() { <-release }()
		results(x, 3, make([]int, 500), func(int) int { <-release; return 0 })
		require.Less(x, during, 20, "AtOnce started far more goroutines than its limit.")
	})
}

func TestExercise1_StartsEachCallWhenThereIsRoom(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Too few at once wastes time. Too many at once is how you meet a server's rate limit.")
	waits := []int{3, 1, 1, 2}
	x.Bubble(func(x *exercisetest.T) {
		for _, c := range []struct {
			limit  int
			starts []int
		}{
			{4, []int{0, 0, 0, 0}}, {100, []int{0, 0, 0, 0}}, {3, []int{0, 0, 0, 1}}, {2, []int{0, 0, 1, 2}},
			{1, []int{0, 3, 4, 5}}, {0, []int{0, 3, 4, 5}}, {-2, []int{0, 3, 4, 5}},
		} {
			x.Given("items  %v\nwork   waits that many seconds\nlimit  %d", waits, c.limit)
			begin := time.Now()
			starts := results(x, c.limit, waits, func(n int) int {
				defer time.Sleep(time.Duration(n) * time.Second)
				return int(time.Since(begin).Seconds())
			})
			if !slices.IsSorted(starts) {
				x.Why("Go runs waiting goroutines in any order, so hand the items out from one loop or one channel.")
				x.Mismatch(fmt.Sprint(c.starts), fmt.Sprint(starts), "A later item started before an earlier one. These are the start times, in seconds.")
			}
			require.Equal(x, c.starts, starts, "The calls started at the wrong times, given here in seconds.")
		}
	})
}

func TestExercise1_AnErrorStopsNoOtherCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("One city's station is down. The forecasts for the others are still worth having.")
	x.Bubble(func(x *exercisetest.T) {
		cities, offline := x.Cities(3), errors.New("station offline")
		x.Given("items  %q\nwork   fails for %s\nlimit  1", cities, cities[0])
		got := parallel.AtOnce(1, cities, func(city string) (string, error) {
			if city == cities[0] {
				return "", offline
			}
			return city, nil
		})
		x.Solved(errors.Join(errorsOf(got)...))
		require.Equal(x, 3, len(got), "AtOnce must return one outcome for each item.")
		require.ErrorIs(x, got[0].Err, offline, "The first outcome lacks its call's error.")
		require.NoError(x, errors.Join(errorsOf(got[1:])...), "The error reached another item's outcome.")
		require.Equal(x, cities[1:], []string{got[1].Result, got[2].Result}, "The calls after the failure have no results.")
	})
}

func TestExercise1_CallsThatEndTogetherLoseNothing(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Goroutines that share a counter, a map or the end of a slice can lose an item, or take one twice.")
	x.Given("items  0 to 63\nwork   waits 1 s, and returns its item\nlimit  8")
	x.Bubble(func(x *exercisetest.T) {
		items := make([]int, 64)
		for i := range items {
			items[i] = i
		}
		got := results(x, 8, items, func(n int) int { time.Sleep(time.Second); return n })
		exercisetest.Equal(x, items, got, "Outcome i must hold the result of item i.")
	})
}

func errorsOf(outcomes []parallel.Outcome[string]) (errs []error) {
	for _, outcome := range outcomes {
		errs = append(errs, outcome.Err)
	}
	return errs
}
