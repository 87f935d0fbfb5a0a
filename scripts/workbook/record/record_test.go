package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachStepperIsTheSameEveryTimeAndLightsItsOwnNodes(t *testing.T) {
	for lesson, script := range steppers {
		first, err := record(script)
		require.NoError(t, err, lesson)
		second, err := record(script)
		require.NoError(t, err, lesson)
		assert.Equal(t, first, second, lesson)

		var nodes []string
		for _, g := range first.Graphs {
			for _, node := range g.Nodes {
				nodes = append(nodes, node.ID)
			}
		}
		for _, frame := range first.Frames {
			assert.Subset(t, nodes, append(frame.Lit, frame.Next...), "%s: %s", lesson, frame.Title)
		}
	}
}

func TestNotesMustFitTheRun(t *testing.T) {
	for want, notes := range map[string][]string{
		`the run came to "model ran", but the note is`: {"tools ran. Words."},
		`the run ended before the note "tools ran`:     {"model ran. Words.", "tools ran. Words."},
		`"model ran", which has no note`:               nil,
	} {
		_, err := record(func(r *recorder) {
			r.notes = notes
			r.frame("model ran", nil, nil)
		})
		assert.ErrorContains(t, err, want)
	}
}
