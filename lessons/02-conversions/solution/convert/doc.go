// Package convert carries messages across two boundaries:
//
//	page  <->  stored  <->  runtime
//
// There is no way straight from the page to the runtime. The stored form in
// the middle is all that either side knows of the other, so each can change
// alone. Every function is pure: it changes nothing that it is given, and the
// same messages always give the same result.
//
// Role: runtime.
package convert
