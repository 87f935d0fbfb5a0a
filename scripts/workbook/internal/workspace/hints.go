package workspace

import "example.com/agent-workbook/scripts/workbook/internal/course"

// SeeHint counts a hint as seen, if it is the next one. Unlike NextHint it can be
// repeated, so two clicks, or a click and a key in watch, spend one hint.
func (w *Copy) SeeHint(e *course.Exercise, number int) error {
	return w.change(e.ID, func(r *record) {
		if number == max(r.Hints, 0)+1 && number <= len(e.Hints) {
			r.Hints = number
		}
	})
}
