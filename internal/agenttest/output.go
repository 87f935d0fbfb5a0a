package agenttest

import (
	"strings"
	"sync"
)

const maxOutput = 1 << 20

// output collects what a program prints, up to a limit.
type output struct {
	mu   sync.Mutex
	text strings.Builder
	grew chan struct{}
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.text.Len() <= maxOutput {
		o.text.Write(data)
	}
	select {
	case o.grew <- struct{}{}:
	default:
	}
	return len(data), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *output) flooded() bool { return len(o.String()) > maxOutput }

// cutAt removes the mark and all that follows it, and returns what followed.
func (o *output) cutAt(mark string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	before, after, _ := strings.Cut(o.text.String(), mark)
	o.text.Reset()
	o.text.WriteString(before)
	return after
}
