// Package page is the chat page: its files, and the Markdown in its replies.
//
// The files are served as they are written, with no build step. They put text
// into the page as text. The one piece of HTML that they take is Markdown's.
//
// Role: runtime.
package page

import (
	"embed"
	"io/fs"
)

//go:embed static
var embedded embed.FS

// Files holds index.html and all that it loads.
var Files, _ = fs.Sub(embedded, "static") // it fails only for a malformed name
