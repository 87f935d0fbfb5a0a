package watch

import (
	"testing"

	"example.com/agent-workbook/scripts/workbook/internal/course"
)

func openBook(e *course.Exercise) (string, error) { return "The book is open at " + e.ID, nil }

func TestAKeyOpensTheBookAtTheCurrentExercise(t *testing.T) {
	l := begin(t, newCopy(t))
	l.sees("b book")
	l.presses("n")
	l.sees("Exercise 1.2")
	l.presses("b")
	l.sees("The book is open at 1.2")
}
