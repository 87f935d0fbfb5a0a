package schema

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// specialTypes returns the schemas of the types in root whose JSON is not what
// their kind suggests. A json.RawMessage, for one, is no list of bytes.
func specialTypes(root reflect.Type) map[reflect.Type]*jsonschema.Schema {
	most := float64(math.MaxFloat32)
	special := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[json.Number]():     {Type: "number"},
		reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[float32]():         {Type: "number", Minimum: new(-most), Maximum: &most},
	}
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch kind := t.Kind(); {
		case readsOnlyText(t):
			special[t] = &jsonschema.Schema{Type: "string"}
		case kind == reflect.Struct:
			for field := range t.Fields() {
				visit(field.Type)
			}
		case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
			visit(t.Elem())
		}
	}
	visit(root)
	return special
}

func readsOnlyText(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) && !pointer.Implements(reflect.TypeFor[json.Unmarshaler]())
}
