package sse

import (
	"fmt"
	"net/http"
)

// Write sends one event to the client, now: a line "event: NAME", a line
// "data: TEXT" for each line of data, and an empty line. Whatever data holds, a
// client reads one event with this name and this data. A line of data may end
// in "\n", "\r\n" or "\r", and each arrives as "\n". Empty data is one empty line.
//
// Write fails if writing or flushing does, which is how a server learns that
// its client has gone.
func Write(w http.ResponseWriter, name, data string) error {
	// TODO: this looks right, and has two bugs. The page shows nothing until the
	// reply is complete, and some data arrives cut short, or as two events.
	_, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data)
	return err
}
