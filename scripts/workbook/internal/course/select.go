package course

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Selection is what an ID names: some lessons, or one exercise of one.
type Selection struct {
	Lessons []*Lesson
	Only    *Exercise // nil for whole lessons
}

// Exercises returns the selected exercises that have a file, in order.
func (s Selection) Exercises() []*Exercise {
	var all []*Exercise
	for _, lesson := range s.Lessons {
		for _, e := range lesson.Exercises {
			if e.File != "" && s.Has(e) {
				all = append(all, e)
			}
		}
	}
	return all
}

// Has reports whether e is selected.
func (s Selection) Has(e *Exercise) bool {
	return slices.Contains(s.Lessons, e.Lesson) && (s.Only == nil || s.Only == e)
}

// An IDError is an ID that names nothing, with the IDs that come close.
type IDError struct {
	ID   string
	Near []string
}

func (e *IDError) Error() string {
	message := fmt.Sprintf("there is no exercise or lesson %q.", e.ID)
	if len(e.Near) > 0 {
		message += " Near it: " + strings.Join(e.Near, ", ") + "."
	}
	return message + "\nAn ID is an exercise (3.2), a lesson (3 or graph-loop) or a range of lessons (1-4). ./workbook list shows them all."
}

var (
	exerciseID = regexp.MustCompile(`^(.+)\.(\d+)$`)
	rangeID    = regexp.MustCompile(`^(\d+)-(\d+)$`)
	leadingID  = regexp.MustCompile(`^\d+`)
)

// Select resolves an ID: "3.2", "3", "03", "03-graph-loop", "graph-loop" or
// "1-4". A lesson's path, as a shell completes it, works too.
func (c *Course) Select(id string) (Selection, error) {
	name := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(id), `\`, "/"))
	name = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "./"), "lessons/"), "/")
	if i := c.lessonIndex(name); i >= 0 {
		return Selection{Lessons: c.Lessons[i : i+1]}, nil
	}
	if m := rangeID.FindStringSubmatch(name); m != nil {
		first, last := c.lessonIndex(m[1]), c.lessonIndex(m[2])
		switch {
		case first >= 0 && last >= first:
			return Selection{Lessons: c.Lessons[first : last+1]}, nil
		case first >= 0 && last >= 0:
			return Selection{}, &IDError{ID: id, Near: []string{m[2] + "-" + m[1]}}
		case first >= 0:
			return Selection{}, &IDError{ID: id, Near: []string{fmt.Sprintf("%s-%d", m[1], c.Lessons[len(c.Lessons)-1].Number)}}
		}
	}
	if m := exerciseID.FindStringSubmatch(name); m != nil {
		if i := c.lessonIndex(m[1]); i >= 0 {
			for _, e := range c.Lessons[i].Exercises {
				if isNumber(m[2], e.Number) && e.File != "" {
					return Selection{Lessons: c.Lessons[i : i+1], Only: e}, nil
				}
			}
		}
	}
	return Selection{}, &IDError{ID: id, Near: c.near(name)}
}

func (c *Course) lessonIndex(name string) int {
	return slices.IndexFunc(c.Lessons, func(l *Lesson) bool {
		return name == l.Name || name == l.Name[3:] || isNumber(name, l.Number)
	})
}

func isNumber(text string, want int) bool {
	n, err := strconv.ParseUint(text, 10, 16)
	return err == nil && int(n) == want
}

// near lists the exercises of the lesson whose number starts name, or else the
// lessons whose names come closest.
func (c *Course) near(name string) []string {
	var near []string
	number := leadingID.FindString(name)
	if i := c.lessonIndex(number); i >= 0 {
		for _, e := range c.Lessons[i].Exercises {
			near = append(near, e.ID)
		}
		return append(near, c.Lessons[i].Name)
	}
	lessons := slices.Clone(c.Lessons)
	if number != "" && strings.Trim(number, "0") != "" {
		slices.Reverse(lessons) // a number past the end
	} else {
		slices.SortStableFunc(lessons, func(a, b *Lesson) int { return sharedPairs(name, b.Name) - sharedPairs(name, a.Name) })
	}
	for _, lesson := range lessons[:min(3, len(lessons))] {
		near = append(near, lesson.Name)
	}
	return near
}

// sharedPairs counts the pairs of letters in a that b has too, which ranks
// both misspelt names and parts of names.
func sharedPairs(a, b string) int {
	count := 0
	for i := range len(a) - 1 {
		if strings.Contains(b, a[i:i+2]) {
			count++
		}
	}
	return count
}
