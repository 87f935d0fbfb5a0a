package graph

// Check finds the mistakes that show in a graph's drawing, before any node has
// run. It returns an error that wraps ErrInvalid, and names the node at fault
// if there is one, unless all of these hold:
//
//   - Some edge leaves Start.
//   - Every edge leaves a node or Start, and leads to nodes or End.
//   - Every node can be reached from Start. A router can reach all of its To.
//
// Cycles are allowed. So is a node with no edge after it: the run ends there.
func (b *Builder[S, U]) Check() error {
	// TODO: this accepts every graph. Refuse one that breaks a rule above.
	// The drawing is in b.Nodes and b.Edges: see builder.go.
	return nil
}
