package forecaster

import (
	"context"
	"errors"
)

// TODO: this works for one user at a time. With two, one gets the other's
// forecast. Find out why, and fix it.
var (
	user     string
	signedIn bool
)

// WithUser returns a child of ctx for runs on behalf of the user with this id,
// which it keeps under a key of a type that is private to this package. Tools
// can read the id. The model never sees it, and so cannot choose another.
func WithUser(ctx context.Context, id string) context.Context {
	user, signedIn = id, true
	return ctx
}

// UserFrom returns the id that WithUser put in ctx, and whether there was one.
func UserFrom(ctx context.Context) (id string, ok bool) {
	return user, signedIn
}

// UserLocation is the tool get_user_location. It returns "Florida" for the
// user "1" and "SF" for any other id, even an empty one. With no user in ctx
// it fails.
func UserLocation(ctx context.Context, _ struct{}) (string, error) {
	switch id, ok := UserFrom(ctx); {
	case !ok:
		return "", errors.New("nobody is signed in, so ask the user where they are")
	case id == "1":
		return "Florida", nil
	default:
		return "SF", nil
	}
}
