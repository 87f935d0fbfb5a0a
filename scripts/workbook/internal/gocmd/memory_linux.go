package gocmd

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// maxMemory is more than any compile needs.
const maxMemory = 4 << 30

// limitMemory bounds each process that the go command starts. A loop that
// appends without end would otherwise fill the machine long before its timeout.
func limitMemory(process *os.Process) {
	if strings.Contains(os.Getenv("GOFLAGS"), "-race") {
		return // the race detector reserves far more than it uses
	}
	// If this is refused, a lower limit is already in force or the timeout must do.
	_ = unix.Prlimit(process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: maxMemory, Max: maxMemory}, nil)
}
