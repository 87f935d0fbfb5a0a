package verify

import (
	"errors"
	"slices"
	"strings"
)

// strayLine returns the index of the first line of an excerpt that does not
// follow in the source, or -1 if the whole excerpt stands there. Indentation
// and blank lines do not count, and a line of "// ..." stands for any lines.
func strayLine(excerpt, source []string) int {
	pattern, origins := significant(excerpt)
	lines, _ := significant(source)
	const gap = "// ..."
	reached, ok := match(slices.Concat([]string{gap}, pattern, []string{gap}), lines, gap)
	if ok {
		return -1
	}
	return origins[reached-1]
}

// significant returns the lines that are not blank, trimmed, and where each stood.
func significant(lines []string) (kept []string, origins []int) {
	for i, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			kept, origins = append(kept, line), append(origins, i)
		}
	}
	return kept, origins
}

// match reports whether lines fit a pattern in which gap stands for any lines.
// If they do not, it returns how much of the pattern can be matched.
func match(pattern, lines []string, gap string) (reached int, ok bool) {
	// As in matching a glob: on a mismatch, the latest gap takes one more line.
	p, l, lastGap, gapEnd := 0, 0, -1, 0
	for l < len(lines) || p < len(pattern) {
		switch {
		case p < len(pattern) && pattern[p] == gap:
			lastGap, gapEnd = p, l
			p++
		case p < len(pattern) && l < len(lines) && pattern[p] == lines[l]:
			p, l = p+1, l+1
		case lastGap >= 0 && gapEnd < len(lines):
			gapEnd++
			p, l = lastGap+1, gapEnd
		default:
			return reached, false
		}
		reached = max(reached, p)
	}
	return reached, true
}

// splitWords splits a command as a POSIX shell would, and refuses any syntax
// but quoting, since a reader's shell would do something else with it.
func splitWords(command string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote byte
	begun := false
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
			word.WriteByte(c)
		case c == '\\' && i+1 < len(command) && (quote == 0 || strings.IndexByte("\"\\$`", command[i+1]) >= 0):
			i++
			word.WriteByte(command[i])
			begun = true
		case c == '$' || c == '`' || quote == 0 && strings.IndexByte(`|&;<>()*?#\`, c) >= 0:
			return nil, errors.New("a shell would act on the " + string(c) + " here; put it in single quotes, or do without it")
		case quote != 0:
			word.WriteByte(c)
		case c == '"' || c == '\'':
			quote, begun = c, true
		case c != ' ' && c != '\t':
			word.WriteByte(c)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is never closed")
	}
	if begun {
		words = append(words, word.String())
	}
	return words, nil
}
