package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const (
	plotRows       = 22
	turnsPerColumn = 2
	plotColumns    = plotTurns / turnsPerColumn
)

// plot draws tokens against turns. Where lines meet, the later one shows.
func plot(outcomes []outcome) string {
	highest := 0
	for _, o := range outcomes {
		highest = max(highest, slices.Max(o.Tokens))
	}
	perRow := (highest/plotRows/50 + 1) * 50
	rowOf := func(tokens int) int { return (tokens + perRow/2) / perRow }
	grid := make([][]byte, rowOf(highest)+1)
	for row := range grid {
		grid[row] = bytes.Repeat([]byte{' '}, plotColumns)
	}
	for _, o := range outcomes {
		for column := range len(o.Tokens) / turnsPerColumn {
			tokens := slices.Max(o.Tokens[column*turnsPerColumn:][:turnsPerColumn])
			grid[rowOf(tokens)][column] = o.strategy.mark
		}
	}

	var b strings.Builder
	for row := len(grid) - 1; row > 0; row-- {
		fmt.Fprintf(&b, "%5d |%s\n", row*perRow, bytes.TrimRight(grid[row], " "))
	}
	fmt.Fprintf(&b, "%5d +%s\n  turn ", 0, bytes.ReplaceAll(grid[0], []byte(" "), []byte("_")))
	for turn := 20; turn <= plotTurns; turn += 20 {
		fmt.Fprintf(&b, "%*d", 20/turnsPerColumn, turn)
	}
	return b.String() + "\n"
}
