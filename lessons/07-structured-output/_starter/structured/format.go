package structured

import "example.com/agent-workbook/shared/exercise"

// FormatOf returns the format of answers of type T. Its Schema is the JSON of
// tool.SchemaOf[T], and FormatOf fails if that does.
//
// Its Parse puts the data through DropNulls, and returns the result if that
// passes three checks: it fits the schema, it decodes into a T, and, if *T is a
// Validator, its Validate accepts it. Otherwise Parse's error holds the cause.
func FormatOf[T any]() (Format, error) {
	// TODO: get T's schema from lesson 04's package tool.
	// TODO: write Parse, as a closure. It needs encoding/json.
	return Format{}, exercise.Unsolved("7.1")
}
