package course_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	workbook "example.com/agent-workbook"
	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/markdown"
)

func TestACopyPointsToHintsAndAnswersAndHoldsNone(t *testing.T) {
	c, err := course.Load(workbook.Files, workbook.Release)
	require.NoError(t, err)
	for _, e := range c.Exercises() {
		data, err := c.Render(e.Text())
		require.NoError(t, err)
		inCopy := markdown.Parse(data)
		assert.Empty(t, inCopy.Folds, e.Text())
		assert.Equal(t, 1, strings.Count(string(data), "For a hint, run `./workbook hint "+e.ID+"`"), e.ID)
		assert.Contains(t, inCopy.Lines[e.LineInCopy()-1], "### Exercise "+e.ID+": ")

		answers := 0
		for _, fold := range e.Lesson.Pages[e.Track].Folds {
			assert.NotContains(t, string(data), "\n\n"+fold.Body+"\n\n", e.Text())
			if !course.IsHint(fold) {
				answers++
			}
		}
		assert.Equal(t, answers, strings.Count(string(data), "The answer is in the book"), e.Text())
	}
}
