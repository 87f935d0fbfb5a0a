// Package stores replays the recorded threads on the stores that outlive a
// process. It is apart from package conformance because they are slow to compile.
package stores
