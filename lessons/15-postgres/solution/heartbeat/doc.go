// Package heartbeat keeps a lease alive for as long as its holder is.
//
// A replica that dies cannot say so. All that the others can notice is that it
// has stopped renewing. The same silence may come from a replica that is alive
// and cut off, so that one must notice too, and stop its run.
//
// Role: runtime.
package heartbeat
