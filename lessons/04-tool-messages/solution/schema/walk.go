package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// nodes returns root and every schema inside it, parents first.
func nodes(root *jsonschema.Schema) []*jsonschema.Schema {
	if root == nil {
		return nil
	}
	children := slices.Concat([]*jsonschema.Schema{root.Items, root.AdditionalProperties}, root.PrefixItems, root.AnyOf, root.OneOf, root.AllOf)
	for _, named := range []map[string]*jsonschema.Schema{root.Properties, root.PatternProperties, root.Defs, root.Definitions} {
		children = slices.AppendSeq(children, maps.Values(named))
	}
	all := []*jsonschema.Schema{root}
	for _, child := range children {
		all = append(all, nodes(child)...)
	}
	return all
}

// walk calls visit for a decoded JSON value and then for each value inside it,
// with the schema that describes it. An error says where it arose.
func walk(node *jsonschema.Schema, value any, visit func(*jsonschema.Schema, any) error) error {
	if node == nil {
		return nil
	}
	if len(node.AnyOf) == 2 && node.AnyOf[1].Type == "null" { // how Portable writes "this, or null"
		node = node.AnyOf[0]
	}
	if err := visit(node, value); err != nil {
		return err
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if err := walk(node.Items, item, visit); err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if err := walk(cmp.Or(node.Properties[key], node.AdditionalProperties), value[key], visit); err != nil {
				return fmt.Errorf("%q: %w", key, err)
			}
		}
	}
	return nil
}

func allows(node *jsonschema.Schema, kind string) bool {
	return node.Type == kind || slices.Contains(node.Types, kind)
}

func optional(object *jsonschema.Schema, key string) bool {
	return object.Properties[key] != nil && !slices.Contains(object.Required, key)
}
