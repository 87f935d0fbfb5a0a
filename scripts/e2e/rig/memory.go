package rig

import (
	"fmt"
	"os"
	"strings"
)

// PeakMB returns the most memory that the running process has held, in MB. It
// reports false where there is no /proc to ask.
func (s *Server) PeakMB() (float64, bool) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err := fmt.Sscan(peak, &kibibytes)
	return kibibytes * 1024 / 1e6, err == nil
}
