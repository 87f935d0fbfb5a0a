package schema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Strict rewrites a schema for a provider's strict mode, in which every key is
// required: an optional key becomes one that may be null. That mode has no room
// for a map or an any, so a schema with one comes back as it is, with false.
func Strict(text json.RawMessage) (_ json.RawMessage, strict bool) {
	var tree jsonschema.Schema
	if json.Unmarshal(text, &tree) != nil {
		return text, false
	}
	for _, node := range nodes(&tree) {
		if open(node) {
			return text, false
		}
		for _, key := range slices.Sorted(maps.Keys(node.Properties)) {
			if property := node.Properties[key]; optional(node, key) {
				node.Required = append(node.Required, key)
				if property.Type != "" {
					property.Type, property.Types = "", []string{property.Type, "null"}
				}
			}
		}
	}
	rewritten, err := New(&tree)
	if err != nil {
		return text, false
	}
	return rewritten.JSON, true
}

// open reports whether node allows any value, or an object with any keys. The
// library reads the schema false as {"not": {}}.
func open(node *jsonschema.Schema) bool {
	if allows(node, "object") {
		return node.AdditionalProperties == nil || node.AdditionalProperties.Not == nil
	}
	return node.Type == "" && node.Types == nil && node.AnyOf == nil && node.Not == nil
}
