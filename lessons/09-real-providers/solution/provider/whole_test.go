package provider_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/09-real-providers/solution/provider"
	"example.com/agent-workbook/lessons/09-real-providers/solution/wirecase"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

// This test comes last: it needs exercises 1 to 4 together.
func TestExercise4_GetsEveryCaseRight(t *testing.T) {
	x := exercisetest.Begin(t)
	cases, err := wirecase.All()
	require.NoError(x, err, "The cases cannot be read.")
	require.NotEmpty(x, cases, "There are no cases.")
	x.Why("These bytes go through your code from 9.1 to 9.4. If the other tests of 9.4 pass, check the exercises before it.")
	x.Bubble(func(x *exercisetest.T) {
		for _, c := range cases {
			x.Given("wirecase/cases/%s.json\n%s", c.Name, c.About)
			server := mock.New(mock.Options{Script: c.Replies, RepeatLast: true})
			start := time.Now()
			reply, err := provider.New(on(server, c.Stream))(x.Context(), question)
			x.Solved(err)
			if c.Want.Error != "" {
				require.Error(x, err, "The call should fail.")
				require.Equal(x, c.Want.Error, errkind.Of(err), "The error has the wrong kind.")
			} else {
				require.NoError(x, err, "The call failed.")
				want, got := c.Want.Compare(reply)
				require.Equal(x, want, got, "The model returned another message.")
			}
			require.Equal(x, c.Want.Requests, len(server.Requests()), "The server saw the wrong number of requests.")
			require.GreaterOrEqual(x, time.Since(start).Milliseconds(), int64(c.Want.MinWaitMS), "The model did not wait long enough, in milliseconds.")
		}
	})
}
