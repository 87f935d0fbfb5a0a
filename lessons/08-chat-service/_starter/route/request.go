package route

import (
	"net/http"

	"example.com/agent-workbook/shared/exercise"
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
	// TODO: read the body as a ChatRequest (see json.go).
	// TODO: check the thread id, then that there are messages, then each message.
	// You will want errors and fmt, and lesson 01's message and lesson 05's store.
	return ChatRequest{}, exercise.Unsolved("8.1")
}
