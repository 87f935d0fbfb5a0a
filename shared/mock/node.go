package mock

import "strconv"

// node is one value of a decoded request. It tells absent from null, matches
// keys exactly (encoding/json's structs ignore case), and knows its own path.
// A read of the wrong type gives a zero value and notes the first such fault,
// so the parser can go on without a check after every read.
type node struct {
	value   any
	present bool
	parent  *node
	key     string // empty for an item of an array
	index   int
	fault   **refusal
}

func (n *node) path() string {
	switch {
	case n.parent == nil:
		return ""
	case n.key == "":
		return n.parent.path() + "[" + strconv.Itoa(n.index) + "]"
	case n.parent.parent == nil:
		return n.key
	}
	return n.parent.path() + "." + n.key
}

func (n *node) fail(r *refusal) {
	if *n.fault == nil {
		*n.fault = r
	}
}

func (n *node) failed() bool { return *n.fault != nil }

// set reports whether the value is neither absent nor null.
func (n *node) set() bool { return n.value != nil }

func (n *node) get(key string) *node {
	value, present := as[map[string]any](n, "an object")[key]
	return &node{value: value, present: present, parent: n, key: key, fault: n.fault}
}

// need is get for a key that must be there.
func (n *node) need(key string) *node {
	child := n.get(key)
	if !child.set() {
		child.fail(child.missing())
	}
	return child
}

func (n *node) missing() *refusal {
	return refuse(n.path(), codeMissing, "Missing required parameter: '%s'.", n.path())
}

func (n *node) invalid(allowed string) *refusal {
	return refuse(n.path(), codeInvalidValue, "Invalid value for '%s': %s. Use %s.", n.path(), quote(n.text()), allowed)
}

func (n *node) text() string { return as[string](n, "a string") }

func (n *node) flag() bool { return as[bool](n, "a boolean") }

// each visits the items of an array until one is at fault. An array that is
// there must not be empty.
func (n *node) each(visit func(item *node)) {
	items := as[[]any](n, "an array")
	if n.set() && len(items) == 0 {
		r := refuse(n.path(), codeEmptyArray, "Invalid '%s': empty array. At least one item is needed.", n.path())
		if n.key == "tools" || n.key == "tool_calls" {
			r.teach("With none to send, leave the key out.")
		}
		n.fail(r)
	}
	for i := 0; i < len(items) && !n.failed(); i++ {
		visit(&node{value: items[i], present: true, parent: n, index: i, fault: n.fault})
	}
}

func as[T any](n *node, want string) T {
	value, ok := n.value.(T)
	if !ok && n.set() {
		n.fail(refuse(n.path(), codeInvalidType, "Invalid type for '%s': expected %s, but got %s.", n.path(), want, jsonType(n.value)))
	}
	return value
}

func jsonType(value any) string {
	switch value.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "an array"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case nil:
		return "null"
	}
	return "a number"
}
