package structured

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// DropNulls returns data without the optional keys whose value is null, at any
// depth. Models often write null for "nothing to say", and in strict mode they
// must. Data that is not JSON comes back as it is, for validation to refuse.
func DropNulls(schema, data json.RawMessage) json.RawMessage {
	var root jsonschema.Schema
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // a float64 would round large integers
	if !json.Valid(data) || decoder.Decode(&value) != nil || json.Unmarshal(schema, &root) != nil {
		return data
	}
	dropNulls(&root, value)
	cleaned, err := json.Marshal(value)
	if err != nil {
		return data
	}
	return cleaned
}

func dropNulls(schema *jsonschema.Schema, value any) {
	if schema == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(schema.Items, item)
		}
	case map[string]any:
		for key, item := range value {
			property := schema.Properties[key]
			if item == nil && property != nil && !slices.Contains(schema.Required, key) {
				delete(value, key)
			}
			dropNulls(cmp.Or(property, schema.AdditionalProperties), item)
		}
	}
}

// StrictSchema rewrites schema for a provider's strict mode, in which every key
// is required: an optional key becomes one that may be null. That mode has no
// room for a map or an any, so a schema with one comes back as it is, with false.
func StrictSchema(schema json.RawMessage) (_ json.RawMessage, strict bool) {
	var root jsonschema.Schema
	if json.Unmarshal(schema, &root) != nil || !requireAll(&root) {
		return schema, false
	}
	rewritten, err := json.Marshal(&root)
	if err != nil {
		return schema, false
	}
	return rewritten, true
}

func requireAll(schema *jsonschema.Schema) bool {
	if schema.Items != nil {
		return requireAll(schema.Items)
	}
	if schema.Type != "object" && !slices.Contains(schema.Types, "object") {
		return schema.Type != "" || len(schema.Types) > 0
	}
	// The library reads "additionalProperties": false as {"not": {}}.
	if schema.AdditionalProperties == nil || schema.AdditionalProperties.Not == nil {
		return false
	}
	for _, key := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[key]
		if !requireAll(property) {
			return false
		}
		if !slices.Contains(schema.Required, key) {
			schema.Required = append(schema.Required, key)
			if property.Type != "" { // a pointer or a slice may be null already
				property.Type, property.Types = "", []string{property.Type, "null"}
			}
		}
	}
	return true
}
