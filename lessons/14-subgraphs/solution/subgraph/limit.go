package subgraph

import (
	"context"
	"fmt"
	"sync/atomic"

	"example.com/agent-workbook/lessons/03-graph-loop/solution/graph"
	"example.com/agent-workbook/shared/errkind"
)

// MaxDepth is how deep graphs may nest.
const MaxDepth = 16

// Depth alone is no bound on a graph that calls itself eight times at once: it
// has millions of children before any is MaxDepth deep. So under one outermost
// child, at most maxDeepOpen that are deeper than shallow may run at a time.
const (
	shallow     = 3
	maxDeepOpen = 512
)

// ErrTooDeep means that graphs nest deeper than MaxDepth, or spread as if they would.
var ErrTooDeep = errkind.New(errkind.TooDeep, "subgraphs nest too deep")

// nest is an outermost child and all that runs inside it.
type nest struct {
	stop     context.CancelCauseFunc
	deepOpen atomic.Int64
}

type nestKey struct{}

// enter admits one more child, which must run under the returned context and
// then call leave. A refusal stops the whole nest, because a failed task does not
// stop its siblings, and each would go down to the limit for itself.
func enter(ctx context.Context) (_ context.Context, leave func(), err error) {
	n, inside := ctx.Value(nestKey{}).(*nest)
	if !inside {
		n = new(nest)
		ctx, n.stop = context.WithCancelCause(context.WithValue(ctx, nestKey{}, n))
	}
	depth := len(graph.Running(ctx))
	leave = func() {
		if depth > shallow {
			n.deepOpen.Add(-1)
		}
		if !inside {
			n.stop(nil)
		}
	}
	switch {
	case depth > shallow && n.deepOpen.Add(1) > maxDeepOpen:
		err = fmt.Errorf("%w: over %d are running more than %d levels down, so look for a graph that calls itself", ErrTooDeep, maxDeepOpen, shallow)
	case depth > MaxDepth:
		err = fmt.Errorf("%w: the limit is %d levels, so look for a graph that calls itself", ErrTooDeep, MaxDepth)
	default:
		return ctx, leave, nil
	}
	n.stop(err)
	return nil, nil, err
}
