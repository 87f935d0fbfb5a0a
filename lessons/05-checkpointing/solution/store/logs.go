package store

import "sync"

// logs holds each thread's records, oldest first, behind a lock. Only one
// goroutine at a time gets past Lock, until it calls Unlock. So the functions
// that view and update call never run at the same time.
type logs struct {
	mu      sync.Mutex
	threads map[string][]Record
}

// view shows the thread's log to look, which must not change it.
func (l *logs) view(thread string, look func(log []Record)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	look(l.threads[thread])
}

// update replaces the thread's log with what change makes of it, unless change fails.
func (l *logs) update(thread string, change func(log []Record) ([]Record, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	log, err := change(l.threads[thread])
	if err != nil {
		return err
	}
	if l.threads == nil {
		l.threads = map[string][]Record{}
	}
	l.threads[thread] = log
	return nil
}
