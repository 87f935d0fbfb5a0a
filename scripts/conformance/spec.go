package conformance

import (
	"encoding/json"
	"maps"
	"slices"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/lessons/11-parallel-branches/solution/parallel"
)

// graphSpec is the "graph" of a case.
type graphSpec struct {
	Nodes   map[string]nodeSpec `json:"nodes"`
	Edges   [][2]string         `json:"edges"`
	Routers []struct {
		From string `json:"from"`
		choice
	} `json:"routers"`
	Joins []struct {
		From []string `json:"from"`
		To   string   `json:"to"`
	} `json:"joins"`
	PauseBefore []string `json:"pause_before"`
	PauseAfter  []string `json:"pause_after"`
}

// nodeSpec is a list of ops, or a subgraph.
type nodeSpec struct {
	ops   []op
	child *graphSpec
}

func (n *nodeSpec) UnmarshalJSON(data []byte) (err error) {
	if data[0] == '[' {
		n.ops, err = decodeStrictly[[]op](data)
	} else {
		n.child, err = decodeStrictly[*graphSpec](data)
	}
	return err
}

type op struct {
	Op     string `json:"op"`
	Field  string `json:"field"`
	Value  value  `json:"value"`
	From   string `json:"from"`
	Plus   int    `json:"plus"`
	Prompt string `json:"prompt"`
	Times  *int   `json:"times"`
	choice
}

// choice is how a router or a goto picks.
type choice struct {
	If *struct {
		Field string `json:"field"`
		Below int    `json:"below"`
	} `json:"if"`
	Then []target `json:"then"`
	Else []target `json:"else"`
}

// target is a node's name, or a task with an input.
type target struct {
	Node string `json:"send"`
	Set  fields `json:"set"`
	sent bool
}

func (t *target) UnmarshalJSON(data []byte) error {
	if t.sent = data[0] == '{'; !t.sent {
		return json.Unmarshal(data, &t.Node)
	}
	type noMethods target
	return json.Unmarshal(data, (*noMethods)(t))
}

// nodes returns every name that c may pick.
func (c choice) nodes() []string {
	var names []string
	for _, t := range slices.Concat(c.Then, c.Else) {
		names = append(names, t.Node)
	}
	return names
}

func (c choice) pick(state fields) ([]graph.Task, error) {
	targets := c.Then
	if c.If != nil && state[c.If.Field].number() >= c.If.Below {
		targets = c.Else
	}
	tasks := make([]graph.Task, len(targets))
	for i, t := range targets {
		if tasks[i].Node = t.Node; !t.sent {
			continue
		}
		input := fields{}
		maps.Copy(input, state)
		maps.Copy(input, t.Set)
		var err error
		if tasks[i], err = parallel.Send(t.Node, input); err != nil {
			return nil, err
		}
	}
	return tasks, nil
}
