package main

import (
	"bytes"
	"encoding/json"
	"strings"

	"example.com/agent-workbook/shared/term"
)

const columns = 96

// layOut adds spaces and line breaks to JSON, and changes nothing else. An
// object or a list stays on one line if it fits. Other text is left as it is.
func layOut(data []byte) string {
	var indented bytes.Buffer
	if json.Indent(&indented, bytes.TrimSpace(data), "", "  ") != nil {
		return string(data)
	}
	var lines []string
	var open []int // where each unfinished object or list starts
	for line := range strings.SplitSeq(indented.String(), "\n") {
		lines = append(lines, line)
		switch {
		case strings.HasSuffix(line, "{") || strings.HasSuffix(line, "["):
			open = append(open, len(lines)-1)
		case strings.IndexAny(strings.TrimSpace(line), "}]") == 0:
			start := open[len(open)-1]
			open = open[:len(open)-1]
			if joined := join(lines[start:]); start > 0 && term.Width(joined) <= columns {
				lines = append(lines[:start], joined)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func join(lines []string) string {
	var joined strings.Builder
	joined.WriteString(lines[0])
	for i, line := range lines[1:] {
		if strings.HasSuffix(lines[i], ",") {
			joined.WriteString(" ")
		}
		joined.WriteString(strings.TrimSpace(line))
	}
	return joined.String()
}
