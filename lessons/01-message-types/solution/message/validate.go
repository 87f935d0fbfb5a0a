package message

import (
	"fmt"
	"strings"
)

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
	if m.Role != RoleUser && m.Role != RoleAssistant {
		return &FieldError{Field: "role", Problem: fmt.Sprintf(`must be "user" or "assistant", not %.40q`, m.Role)}
	}
	if strings.TrimSpace(m.Content) == "" && len(m.Attachments) == 0 {
		return &FieldError{Field: "content", Problem: "is empty: write some text or attach an image"}
	}
	for _, url := range m.Attachments {
		if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "data:image/") {
			return &FieldError{Field: "attachments", Problem: fmt.Sprintf("%.40q must start with https://, http:// or data:image/", url)}
		}
	}
	return nil
}
