package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
)

// value is what a field holds: an integer, or a list of strings.
type value struct {
	n    int
	list []string
}

func (v value) number() int { return v.n + len(v.list) }

func (v value) MarshalJSON() ([]byte, error) {
	if v.list != nil {
		return json.Marshal(v.list)
	}
	return json.Marshal(v.n)
}

func (v *value) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &v.list)
	}
	return json.Unmarshal(data, &v.n)
}

// fields is a state, or the part of one that is written.
type fields map[string]value

// update is what a node of a case returns.
type update struct {
	Fields fields       `json:"fields"`
	Goto   []graph.Task `json:"goto,omitempty"`
}

func (u update) Empty() bool { return len(u.Fields) == 0 }

// reducers names the reducer of each field: "last", "sum" or "append".
type reducers map[string]string

func (r reducers) check() error {
	for field, reducer := range r {
		if reducer != "last" && reducer != "sum" && reducer != "append" {
			return fmt.Errorf("field %s has the unknown reducer %q", field, reducer)
		}
	}
	return nil
}

func (r reducers) reduce(state fields, u update) (fields, error) {
	return r.combine(update{Fields: state}, u).Fields, nil
}

func (r reducers) combine(first, second update) update {
	both := make(fields, len(r))
	maps.Copy(both, first.Fields)
	for field, v := range second.Fields {
		switch r[field] {
		case "sum":
			v.n += both[field].n
		case "append":
			v.list = append(append([]string{}, both[field].list...), v.list...)
		}
		both[field] = v
	}
	return update{Fields: both}
}

func (r reducers) overwritten(u update) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(u.Fields)), func(field string) bool { return r[field] != "last" })
}

// full returns state with every field, also those never written.
func (r reducers) full(state fields) fields {
	all := make(fields, len(r))
	for field, reducer := range r {
		v := state[field]
		if reducer == "append" && v.list == nil {
			v.list = []string{}
		}
		all[field] = v
	}
	return all
}

// write returns the value with which node writes the number n to field.
func (r reducers) write(node, field string, n int) value {
	if r[field] == "append" {
		return value{list: []string{fmt.Sprintf("%s:%d", node, n)}}
	}
	return value{n: n}
}
