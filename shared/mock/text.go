package mock

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// prefix returns at most n bytes of s, and never half a character.
func prefix(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// clip shortens s visibly.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return prefix(s, n) + "..."
}

// quote makes a client's text safe to show: short, and on one line.
func quote(s string) string { return strconv.Quote(clip(s, 120)) }

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func numbered[T fmt.Stringer](items []T) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = fmt.Sprintf("  [%d] %s", i, item)
	}
	return strings.Join(lines, "\n")
}
