package provider_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/02-conversions/solution/wire"
	"example.com/agent-workbook/lessons/06-streaming-diffs/solution/chunks"
	"example.com/agent-workbook/lessons/09-real-providers/solution/wirecase"
	"example.com/agent-workbook/shared/errkind"
	"example.com/agent-workbook/shared/mock"
)

func TestTheTextCountsWhatLesson06GetsRight(t *testing.T) {
	cases, err := wirecase.All()
	require.NoError(t, err)
	right := 0
	for _, c := range cases {
		server := mock.New(mock.Options{Script: c.Replies, RepeatLast: true})
		client := wire.New(wire.Config{BaseURL: mock.BaseURL, Model: "forecaster", HTTP: server.HTTPClient()})
		model := client.Reply
		if c.Stream {
			model = chunks.Model(client)
		}
		reply, err := model(t.Context(), question)
		want, got := c.Want.Compare(reply)
		if err != nil && errkind.Of(err) == c.Want.Error || err == nil && c.Want.Error == "" && want == got {
			right++
		}
	}
	text, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	claim := fmt.Sprintf("gets %d of the %d right", right, len(cases))
	require.True(t, strings.Contains(string(text), claim), "the lesson should say that lesson 06's model %s", claim)
}
