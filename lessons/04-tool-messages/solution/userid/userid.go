// Package userid keeps, in a run's context, the id of the user that the run is
// for. A server sets it from its sign-in. Tools and layers read it. The model
// never sees it, and so cannot choose another.
//
// Role: runtime.
package userid

import "context"

type key struct{}

// With returns a child of ctx for runs on behalf of the user with this id.
func With(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, key{}, id)
}

// From returns the id that With put in ctx, and whether there was one.
func From(ctx context.Context) (id string, ok bool) {
	id, ok = ctx.Value(key{}).(string)
	return id, ok
}
