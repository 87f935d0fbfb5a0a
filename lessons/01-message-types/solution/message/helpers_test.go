package message_test

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercisetest"
)

// requireFieldError stops the test unless err is a *FieldError for field.
func requireFieldError(x *exercisetest.T, field string, err error, sentence string) {
	x.Solved(err)
	const shape = "a *FieldError with Field set to %s"
	got := "no error"
	if fieldErr, ok := errors.AsType[*message.FieldError](err); ok && fieldErr != nil {
		got = fmt.Sprintf(shape, fieldErr.Field)
		if fieldErr.Field == field {
			require.NotEmpty(x, fieldErr.Problem, "The error names its field, but its Problem does not say what is wrong.")
		}
	} else if err != nil {
		got = fmt.Sprintf("another kind of error: %v", err)
	}
	if want := fmt.Sprintf(shape, field); got != want {
		x.Mismatch(want, got, sentence)
	}
}

func asJSON(x *exercisetest.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(x, err, "The value could not be written as JSON.")
	return string(data)
}
