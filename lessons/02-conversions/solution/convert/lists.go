package convert

import (
	"fmt"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// ToRuntimeMessages is ToRuntime for a whole history. LangChain apps call
// it toLangChainMessages.
func ToRuntimeMessages(stored []message.SerializedMessage) ([]message.BaseMessage, error) {
	return Each(stored, ToRuntime)
}

// FromRuntimeMessages is FromRuntime for a whole history.
func FromRuntimeMessages(history []message.BaseMessage) ([]message.SerializedMessage, error) {
	return Each(history, FromRuntime)
}

// Each converts every message of a list, and says which one failed.
func Each[From, To any](messages []From, convert func(From) (To, error)) ([]To, error) {
	converted := make([]To, len(messages))
	for i, m := range messages {
		var err error
		if converted[i], err = convert(m); err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, err)
		}
	}
	return converted, nil
}
