// Package notice says what an alert is and how one is handed over. The tool that
// sends alerts and the stores that keep them share it, and need not know each other.
//
// Role: runtime.
package notice

import "context"

// Alert is a message for everyone in one city.
type Alert struct {
	City    string `json:"city"`
	Message string `json:"message"`
}

// Sender delivers an alert. Its ctx is that of the task that answers the call.
// It may be called from several goroutines.
type Sender func(ctx context.Context, alert Alert) error
