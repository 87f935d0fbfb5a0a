//go:build !linux

package gocmd

import "os"

// limitMemory does nothing: only Linux lets one process limit another's memory this simply.
func limitMemory(*os.Process) {}
