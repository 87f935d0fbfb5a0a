package message

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// MarshalJSON writes c as a list of parts if it has any, and otherwise as a
// string, even an empty one.
func (c Content) MarshalJSON() ([]byte, error) {
	if len(c.Parts) > 0 {
		return json.Marshal(c.Parts)
	}
	return json.Marshal(c.Text)
}

// UnmarshalJSON reads a string into Text, or a list into Parts, and keeps
// nothing of what c held before. It reads null as empty content.
//
// Any other JSON value is an error. So is a part that is neither text nor an
// image, and an image without a URL.
func (c *Content) UnmarshalJSON(data []byte) error {
	*c = Content{}
	if !bytes.HasPrefix(data, []byte("[")) {
		if json.Unmarshal(data, &c.Text) != nil {
			return &FieldError{Field: "content", Problem: "must be a string or a list of parts"}
		}
		return nil
	}
	if err := json.Unmarshal(data, &c.Parts); err != nil {
		return fmt.Errorf("content: %w", err)
	}
	for i, part := range c.Parts {
		if part.Type != PartText && (part.Type != PartImage || part.URL == "") {
			return &FieldError{Field: "content", Problem: fmt.Sprintf("part %d must be text, or an image with a url", i+1)}
		}
	}
	return nil
}
