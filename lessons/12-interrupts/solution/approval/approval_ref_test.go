package approval_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/12-interrupts/solution/approval"
)

func TestArgsJSONKeepsWhatWasTyped(t *testing.T) {
	for saved, want := range map[string]string{
		`"wind > 30 & rising"`:    `"wind > 30 & rising"`,
		`["\u003cb\u003e\u0026"]`: `["<b>&"]`,
		`"\\u003c \\\u003c"`:      `"\\u003c \\<"`,
		`9007199254740993`:        `9007199254740993`,
	} {
		got, err := approval.Decision{Args: map[string]json.RawMessage{"a": json.RawMessage(saved)}}.ArgsJSON()
		require.NoError(t, err)
		require.Equal(t, `{"a":`+want+`}`, string(got))
	}
}
