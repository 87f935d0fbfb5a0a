package message

import "example.com/agent-workbook/shared/exercise"

// Validate checks a message that came from a page. It returns nil, or a
// *FieldError for the first of these fields that is wrong:
//
//   - "role" is RoleUser or RoleAssistant, and nothing else.
//   - "content" holds more than white space, unless there is an attachment.
//   - "attachments" are URLs that start with https://, http:// or data:image/.
//
// The error's Problem says what is wrong, in any words. The id may be empty: the
// runtime gives such a message one.
func (m ChatMessage) Validate() error {
	// TODO: check the role, then the content, then the attachments.
	// TODO: report the first wrong one as a *FieldError (see message.go).
	// TODO: for a good message, return nil itself, and not a nil *FieldError.
	return exercise.Unsolved("1.1")
}
