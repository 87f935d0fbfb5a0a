package serving

import (
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWarnsUnlessOnLoopback(t *testing.T) {
	for ip, warns := range map[string]bool{
		"127.0.0.1": false, "127.0.0.2": false, "::1": false,
		"": true, "0.0.0.0": true, "::": true, "192.0.2.1": true, "2001:db8::1": true,
	} {
		var log strings.Builder
		warnIfExposed(slog.New(slog.NewTextHandler(&log, nil)), &net.TCPAddr{IP: net.ParseIP(ip), Port: 8080})
		assert.Equal(t, warns, strings.Contains(log.String(), "no accounts"), "%q", ip)
	}
}
