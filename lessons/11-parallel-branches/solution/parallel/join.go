package parallel

import "example.com/agent-workbook/lessons/03-graph-loop/solution/graph"

// Arrive moves a join on by one step. The join waits for every node of from, and
// arrived lists those that have run so far. Arrive adds the ones that wrote in
// this step. Other nodes do not count, and nor does a second arrival of one node.
//
// If all have now arrived, it returns no arrivals and true: the join fires, and
// starts again empty. Otherwise it returns the arrivals, in any order, and false.
// It changes none of its arguments.
func Arrive[U any](from, arrived []string, writes []graph.Write[U]) (now []string, fire bool) {
	ran := map[string]bool{}
	for _, node := range arrived {
		ran[node] = true
	}
	for _, write := range writes {
		ran[write.Node] = true
	}
	for _, node := range from {
		if ran[node] {
			now = append(now, node)
		}
	}
	if len(now) < len(from) {
		return now, false
	}
	return nil, true
}
