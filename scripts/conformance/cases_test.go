package conformance_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/scripts/conformance"
)

func TestCases(t *testing.T) {
	cases, lesson, err := conformance.FromEnv()
	require.NoError(t, err)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			err := conformance.Replay(t.Context(), c, lesson, &store.Memory{})
			if errors.Is(err, conformance.ErrNotReached) {
				t.Skip(err)
			}
			if err != nil {
				t.Errorf("The runtime differs from the recording, in scripts/conformance/cases. %s\n%v", c.About, err)
			}
		})
	}
}
