package structured

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/tool"
)

// FormatOf returns the format of answers of type T. Its Schema is the JSON of
// tool.SchemaOf[T], and FormatOf fails if that does.
//
// Its Parse puts the data through DropNulls, and returns the result if that
// passes three checks: it fits the schema, it decodes into a T, and, if *T is a
// Validator, its Validate accepts it. Otherwise Parse's error holds the cause.
func FormatOf[T any]() (Format, error) {
	schema, err := tool.SchemaOf[T]()
	if err != nil {
		return Format{}, err
	}
	parse := func(data json.RawMessage) (json.RawMessage, error) {
		data = DropNulls(schema.JSON, data)
		if err := schema.Validate(data); err != nil {
			return nil, err
		}
		var answer T
		if err := json.Unmarshal(data, &answer); err != nil {
			return nil, err
		}
		if validator, ok := any(&answer).(Validator); ok {
			if err := validator.Validate(); err != nil {
				return nil, err
			}
		}
		return data, nil
	}
	return Format{Schema: schema.JSON, Parse: parse}, nil
}
