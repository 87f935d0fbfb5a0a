package tool

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a JSON Schema: a description, itself in JSON, of which JSON values
// are acceptable.
type Schema struct {
	// JSON is the schema as a model is shown it.
	JSON     json.RawMessage
	resolved *jsonschema.Resolved
}

// SchemaOf infers the schema of a JSON object from the struct type T. A field
// is required unless its json tag has omitempty or omitzero, and its jsonschema
// tag is its description. Keys that T lacks are not allowed.
func SchemaOf[T any]() (*Schema, error) {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		return nil, err
	}
	if schema.Type != "object" {
		return nil, fmt.Errorf("%v is not a struct, and a model's arguments are always a JSON object", reflect.TypeFor[T]())
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{} // servers refuse an object without this key
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	return &Schema{JSON: text, resolved: resolved}, nil
}

// Validate says how data fails to fit s, in words that a model can act on.
func (s *Schema) Validate(data json.RawMessage) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	if err := s.resolved.Validate(value); err != nil {
		return fmt.Errorf("%s", strings.TrimPrefix(err.Error(), "validating root: "))
	}
	return nil
}
