package workspace

import (
	"slices"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// A Status is what is known of an exercise.
type Status string

// The statuses. Scripts rely on these words.
const (
	Todo        Status = "todo" // untouched, or changed since it was checked
	Failed      Status = "failed"
	Broken      Status = "broken"      // does not compile
	Unavailable Status = "unavailable" // needs a service
	Passed      Status = "passed"
)

// A Standing is where the learner stands with one exercise.
type Standing struct {
	*course.Exercise
	Status    Status
	Hash      string // of the file as it is now; empty if it cannot be read
	Untouched bool   // the file is the starter
	Skipped   bool   // the file is the reference
	HintsSeen int
}

// Done reports whether the learner has no more to do here.
func (s Standing) Done() bool { return s.Status == Passed || s.Skipped && s.Status == Todo }

// Standings is where the learner stands with each exercise, in order.
type Standings []Standing

// Standings reads the exercises' files and their last verdicts. It runs no test.
func (w *Copy) Standings() (Standings, error) {
	p, err := w.loadProgress()
	if err != nil {
		return nil, err
	}
	var all Standings
	for _, e := range w.Course.Exercises() {
		r := p.Exercises[e.ID]
		s := Standing{Exercise: e, Status: Todo, HintsSeen: max(0, min(r.Hints, len(e.Hints)))}
		if data, err := w.Read(e.File); err == nil {
			s.Hash = files.Hash(data)
			s.Untouched = s.Hash == w.manifest.Files[e.File]
		}
		if !s.Untouched {
			reference, err := w.Course.Render(e.Reference)
			s.Skipped = err == nil && s.Hash == files.Hash(reference)
		}
		if r.Hash == s.Hash && slices.Contains([]Status{Failed, Broken, Unavailable, Passed}, r.Status) {
			s.Status = r.Status
		}
		all = append(all, s)
	}
	return all, nil
}

// Of returns the standing of one exercise.
func (all Standings) Of(e *course.Exercise) Standing {
	return all[slices.IndexFunc(all, func(s Standing) bool { return s.Exercise == e })]
}

// Current returns the first exercise that is left to do, or nil. It passes
// over those that need a service while there are others, and over a reference,
// which can only fail through another exercise.
func (all Standings) Current() *course.Exercise {
	var waiting *course.Exercise
	for _, s := range all {
		switch {
		case s.Done() || s.Skipped:
		case s.Status != Unavailable:
			return s.Exercise
		case waiting == nil:
			waiting = s.Exercise
		}
	}
	return waiting
}

// After returns the next exercise to work on after e, going round to the start
// if need be. It is nil if there is none, or none that can be checked here.
func (all Standings) After(e *course.Exercise) *course.Exercise {
	i := slices.IndexFunc(all, func(s Standing) bool { return s.Exercise == e })
	for _, s := range slices.Concat(all[i+1:], all[:i]) {
		if !s.Done() && !s.Skipped && s.Status != Unavailable {
			return s.Exercise
		}
	}
	return nil
}

// In returns the standings of one lesson.
func (all Standings) In(lesson *course.Lesson) Standings {
	return slices.DeleteFunc(slices.Clone(all), func(s Standing) bool { return s.Lesson != lesson })
}

// Done counts the exercises that are done.
func (all Standings) Done() int {
	return len(slices.DeleteFunc(slices.Clone(all), func(s Standing) bool { return !s.Done() }))
}

// Finished reports whether every exercise of a lesson is done.
func (all Standings) Finished(lesson *course.Lesson) bool {
	own := all.In(lesson)
	return own.Done() == len(own)
}

// Record notes the verdict on an exercise's file as it was in s. If the file
// was saved while its tests ran, the verdict is stale from the start.
func (w *Copy) Record(s Standing, status Status) error {
	return w.change(s.ID, func(r *record) { r.Status, r.Hash = status, s.Hash })
}

// NextHint returns the number of the hint to show, and whether it is new.
// After the last hint it stays there.
func (w *Copy) NextHint(e *course.Exercise) (number int, isNew bool, err error) {
	err = w.change(e.ID, func(r *record) {
		isNew = r.Hints < len(e.Hints)
		r.Hints = min(max(r.Hints, 0)+1, len(e.Hints))
		number = r.Hints
	})
	return number, isNew, err
}
