package check

import (
	"regexp"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/view"
	"example.com/agent-workbook/shared/term"
)

var (
	link = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
	todo = regexp.MustCompile(`(?m)^\s*// TODO.*(\n\s*//.*)*`)
)

// Task says what an untouched exercise asks for: the lesson's own sentence, and
// the starter's TODO comments.
func (c *Checker) Task(e *course.Exercise, look view.View) string {
	parts := []string{look.Bold(look.Prose("Your task: " + e.Title)), look.Prose(strings.ReplaceAll(link.ReplaceAllString(e.Task, "$1"), "`", ""))}
	if e.StepBefore == nil {
		starter, _ := c.Copy.Read(e.File) // an untouched file has just been read
		for _, comment := range todo.FindAllString(string(starter), -1) {
			parts = append(parts, term.Indent(term.Safe(strings.ReplaceAll(strings.TrimSpace(comment), "\t", "")), "  "))
		}
	}
	parts = append(parts, look.Dim(look.Prose("Read the exercise in the lesson first. Each save runs its tests, and so does enter.")))
	return strings.Join(parts, "\n\n")
}
