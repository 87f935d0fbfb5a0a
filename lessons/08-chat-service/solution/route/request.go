package route

import (
	"errors"
	"fmt"
	"net/http"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
)

// ParseChatRequest reads a request's body with ReadJSON, and returns that
// function's error if it has one. Then it checks these in order, and returns a
// *message.FieldError for the first that is wrong:
//
//   - "thread_id" passes store.CheckThreadID.
//   - "messages" is not empty.
//   - Each message passes its Validate. The error's Field says which one failed,
//     counting from 0, and then Validate's own field: "messages[2].role".
//
// It changes nothing in the messages: an id is how a repeat is known.
func ParseChatRequest(r *http.Request) (ChatRequest, error) {
	request, err := ReadJSON[ChatRequest](r)
	if err != nil {
		return ChatRequest{}, err
	}
	if err := store.CheckThreadID(request.ThreadID); err != nil {
		return ChatRequest{}, &message.FieldError{Field: "thread_id", Problem: err.Error()}
	}
	if len(request.Messages) == 0 {
		return ChatRequest{}, &message.FieldError{Field: "messages", Problem: "is empty: send at least the user's message"}
	}
	for i, m := range request.Messages {
		err := m.Validate()
		if wrong, ok := errors.AsType[*message.FieldError](err); ok {
			err = &message.FieldError{Field: fmt.Sprintf("messages[%d].%s", i, wrong.Field), Problem: wrong.Problem}
		}
		if err != nil {
			return ChatRequest{}, err
		}
	}
	return request, nil
}
