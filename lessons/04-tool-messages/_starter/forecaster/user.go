package forecaster

import (
	"context"

	"example.com/agent-workbook/shared/exercise"
)

// WithUser returns a child of ctx for runs on behalf of the user with this id,
// which it keeps under a key of a type that is private to this package. Tools
// can read the id. The model never sees it, and so cannot choose another.
func WithUser(ctx context.Context, id string) context.Context {
	// TODO: return a context that carries id, under a key of your own type.
	return ctx
}

// UserFrom returns the id that WithUser put in ctx, and whether there was one.
func UserFrom(ctx context.Context) (id string, ok bool) {
	// TODO: read the id back.
	return "", false
}

// UserLocation is the tool get_user_location. It returns "Florida" for the
// user "1" and "SF" for any other id, even an empty one. With no user in ctx
// it fails.
func UserLocation(ctx context.Context, _ struct{}) (string, error) {
	// TODO: find out who the user is, and say where they are.
	return "", exercise.Unsolved("4.5")
}
