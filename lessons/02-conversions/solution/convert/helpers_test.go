package convert_test

import (
	"encoding/json"
	"strings"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/proptest"
)

// lines shows messages as JSON, one on each line.
func lines[M any](t require.TestingT, messages ...M) string {
	var b strings.Builder
	for _, m := range messages {
		data, err := json.Marshal(m)
		require.NoError(t, err, "A message could not be written as JSON.")
		b.WriteString(string(data) + "\n")
	}
	return b.String()
}

var (
	ids   = rapid.StringMatching(`[a-z0-9]{0,4}`)
	roles = rapid.SampledFrom([]message.Role{message.RoleUser, message.RoleAssistant})
	texts = rapid.String().Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
)

// checkRoundTrip stores many generated pages and shows each again.
func checkRoundTrip(x *exercisetest.T, messages *rapid.Generator[message.ChatMessage], sentence string) {
	proptest.Check(x, func(t *rapid.T) {
		page := rapid.SliceOfN(messages, 0, 6).Draw(t, "page")
		want := lines(t, page...)
		x.Given("the smallest page that goes wrong:\n%s", want)
		stored, err := convert.SerializeMessages(page)
		require.NoError(t, err, "SerializeMessages refused a valid page.")
		require.Equal(t, want, lines(t, page...), "SerializeMessages changed the page that it was given.")
		require.Equal(t, want, lines(t, convert.DeserializeMessages(stored)...), sentence)
	})
}
