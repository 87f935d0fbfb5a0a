package interrupt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemaFor describes an A, for a process that may not know the type.
func schemaFor[A any]() (*jsonschema.Schema, error) {
	most := float64(math.MaxFloat32)
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[float32]():         {Type: "number", Minimum: jsonschema.Ptr(-most), Maximum: &most},
	}})
	if err == nil && reflect.TypeFor[A]().Kind() == reflect.Slice && slices.Contains(schema.Types, "array") {
		schema.Type, schema.Types = "array", nil // null would pass for an empty list that nobody chose
	}
	return schema, err
}

// Check fails with an error that wraps ErrBadAnswer unless answer fits q.
func (q Question) Check(answer json.RawMessage) error {
	schema, err := q.Schema.Resolve(nil)
	if err != nil {
		return err
	}
	if err := fits(schema, answer); err != nil {
		return fmt.Errorf("%w %q: %s", ErrBadAnswer, q.ID, strings.TrimPrefix(err.Error(), "validating root: "))
	}
	return nil
}

func fits(schema *jsonschema.Resolved, answer json.RawMessage) error {
	var value, asWritten any
	if err := json.Unmarshal(answer, &value); err != nil {
		return fmt.Errorf("it cannot be read as JSON: %w", err)
	}
	if err := schema.Validate(value); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(answer))
	decoder.UseNumber()
	if err := decoder.Decode(&asWritten); err != nil {
		return err
	}
	return decodable(schema.Schema(), asWritten)
}

// decodable refuses what a validator lets through and Go does not. To the first,
// 1.0 and 1e30 are integers, and a format is only a remark.
func decodable(schema *jsonschema.Schema, value any) error {
	if schema == nil {
		return nil
	}
	switch value := value.(type) {
	case json.Number:
		_, err := value.Int64()
		if unsigned := schema.Minimum != nil && *schema.Minimum == 0; unsigned {
			_, err = strconv.ParseUint(value.String(), 10, 64)
		}
		if err != nil && (schema.Type == "integer" || slices.Contains(schema.Types, "integer")) {
			return fmt.Errorf("%.40s is not a whole number in plain digits that fits in 64 bits", value)
		}
	case string:
		if schema.Format == "date-time" && new(time.Time).UnmarshalText([]byte(value)) != nil {
			return fmt.Errorf("%.40q is not a time such as 2030-01-31T18:00:00Z", value)
		}
	case []any:
		for i, item := range value {
			if err := decodable(schema.Items, item); err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if err := decodable(cmp.Or(schema.Properties[key], schema.AdditionalProperties), value[key]); err != nil {
				return fmt.Errorf("%q: %w", key, err)
			}
		}
	}
	return nil
}
