package message

import "example.com/agent-workbook/shared/exercise"

// MarshalJSON writes c as a list of parts if it has any, and otherwise as a
// string, even an empty one.
func (c Content) MarshalJSON() ([]byte, error) {
	// TODO: encode the parts, or else the text. Encoding c would call this method again.
	return nil, exercise.Unsolved("1.2")
}

// UnmarshalJSON reads a string into Text, or a list into Parts, and keeps
// nothing of what c held before. It reads null as empty content.
//
// Any other JSON value is an error. So is a part that is neither text nor an
// image, and an image without a URL.
func (c *Content) UnmarshalJSON(data []byte) error {
	// TODO: tell a list from a string, and decode it into the right field, never into c.
	// TODO: refuse a part that makes no sense.
	return exercise.Unsolved("1.2")
}
