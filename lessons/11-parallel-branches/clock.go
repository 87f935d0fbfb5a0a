package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// patience is how long, in real time, a task waits for its siblings to start.
const patience = 10 * time.Second

// A clock keeps pretend time, so a timeline takes no waiting and is the same on
// every machine. It stands still until every task that has room has started, and
// then jumps to the end of the first to finish.
type clock struct {
	limit int

	mu       sync.Mutex
	now      int
	step     int
	left     int // the step's tasks that have not ended
	sleepers []sleeper
	bars     []bar
}

type sleeper struct {
	bar
	wake chan struct{}
}

func (c *clock) beginStep(tasks int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.step, c.left = c.step+1, tasks
}

// spend makes the task under ctx take this many seconds.
func (c *clock) spend(ctx context.Context, task string, seconds int) error {
	select {
	case <-c.sleep(graph.Running(ctx)[0].ID, task, seconds):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return errors.New("there was room for another task, and none started: check exercises 11.1 and 11.5")
	}
}

func (c *clock) sleep(id int, task string, seconds int) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := sleeper{bar{Step: c.step, Task: task, Start: c.now, End: c.now + seconds, id: id}, make(chan struct{})}
	c.bars, c.sleepers = append(c.bars, s.bar), append(c.sleepers, s)
	slices.SortFunc(c.sleepers, func(a, b sleeper) int { return cmp.Or(a.End-b.End, a.id-b.id) })
	for c.left > 0 && len(c.sleepers) >= min(c.limit, c.left) {
		first := c.sleepers[0]
		c.now, c.left, c.sleepers = first.End, c.left-1, c.sleepers[1:]
		close(first.wake)
	}
	return s.wake
}
