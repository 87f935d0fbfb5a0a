package gocmd

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// maxMemory bounds a running test. A loop that appends without end would
// otherwise fill the machine long before its timeout.
const maxMemory = 2 << 30

// watchMemory calls exceeded if a child of the process parent outgrows
// maxMemory before ctx ends. It reads /proc, so it sees nothing outside Linux.
func watchMemory(ctx context.Context, parent int, exceeded func()) {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if largestChild(parent) > maxMemory {
				exceeded()
				return
			}
		}
	}
}

// largestChild returns the most bytes of memory that a child of parent holds.
func largestChild(parent int) int64 {
	// Where proc(5) puts these two, counting from after the command's name.
	const parentField, residentPagesField = 1, 21
	var largest int64
	names, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is sound
	for _, name := range names {
		stat, _ := os.ReadFile(name) // the process may have just ended
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > residentPagesField && string(fields[parentField]) == strconv.Itoa(parent) {
			pages, _ := strconv.ParseInt(string(fields[residentPagesField]), 10, 64)
			largest = max(largest, pages*int64(os.Getpagesize()))
		}
	}
	return largest
}
