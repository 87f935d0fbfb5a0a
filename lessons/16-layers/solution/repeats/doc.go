// Package repeats stops a model that makes the same call again and again.
//
// It uses nothing of package layer that a layer of your own could not.
//
// Role: runtime.
package repeats
