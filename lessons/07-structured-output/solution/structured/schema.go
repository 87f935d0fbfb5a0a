package structured

import (
	"encoding/json"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/schema"
)

// DropNulls returns data without the optional keys whose value is null, at any
// depth. Models often write null for "nothing to say", and in strict mode they
// must. Data that is not JSON comes back as it is, for validation to refuse.
func DropNulls(schemaJSON, data json.RawMessage) json.RawMessage {
	parsed, err := schema.Parse(schemaJSON)
	if err != nil {
		return data
	}
	return parsed.DropNulls(data)
}

// StrictSchema rewrites a schema for a provider's strict mode, in which every key
// is required: an optional key becomes one that may be null. That mode has no
// room for a map or an any, so a schema with one comes back as it is, with false.
func StrictSchema(schemaJSON json.RawMessage) (_ json.RawMessage, strict bool) {
	return schema.Strict(schemaJSON)
}
