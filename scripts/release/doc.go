// Package release holds the tests of what a release promises: that nothing a
// user's program may rely on goes away, and that imports point one way.
//
// Exported names and solved exercises are compared with each release's commit.
// Flags, routes and exercises are listed in testdata. After adding one, run
//
//	WORKBOOK_E2E=1 go test ./scripts/release -update
//
// which adds to the lists and never takes from them.
package release
