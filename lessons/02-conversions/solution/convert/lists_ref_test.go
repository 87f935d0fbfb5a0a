package convert_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
)

func TestAHistoryKeepsItsOrder(t *testing.T) {
	history := []message.BaseMessage{message.System("a"), message.Human("b").WithID("m2"), message.AI("c")}
	stored, err := convert.FromRuntimeMessages(history)
	require.NoError(t, err)
	loaded, err := convert.ToRuntimeMessages(stored)
	require.NoError(t, err)
	assert.Equal(t, history, loaded)
}

func TestAFailureNamesItsMessage(t *testing.T) {
	_, err := convert.ToRuntimeMessages([]message.SerializedMessage{{Type: message.TypeHuman}, {Type: "robot"}})
	assert.ErrorContains(t, err, "message 2")
	assert.ErrorAs(t, err, new(*message.FieldError))
}
