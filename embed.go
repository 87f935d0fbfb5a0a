// Package workbook holds the course as data, so that the tool in
// scripts/workbook works with no checkout.
package workbook

import "embed"

// Release orders versions of the course. Raise it when you publish a change, so
// that an older tool refuses to update a copy that a newer one has written.
const Release = 2

// Files holds all that a learner's copy is made from. Without "all:", the
// _starter folders would be left out.
//
//go:embed all:lessons docs shared internal scripts/conformance go.mod go.sum
var Files embed.FS
