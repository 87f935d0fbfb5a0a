package course_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/coursetest"
)

func TestLoadReadsAnExercise(t *testing.T) {
	c := coursetest.Load(t, coursetest.Files())
	e := c.ExerciseAt("lessons/01-words/words/twice.go")
	require.NotNil(t, e)
	assert.Equal(t, []string{"1.2", "Twice", "Words"}, []string{e.ID, e.Title, e.Lesson.Title})
	assert.Equal(t, []string{"A nudge for 1.2.", "The approach.", "```go\nreturn strings.Repeat(s, 2)\n```"}, e.Hints)
	tests, err := c.Tests(e)
	require.NoError(t, err)
	assert.Equal(t, []string{"TestExercise2_Sun", "TestExercise2_Other"}, tests)
}

func TestSelect(t *testing.T) {
	c := coursetest.Load(t, coursetest.Files())
	const lesson2 = "2.1 2.2 2.3 2.4"
	for id, want := range map[string]string{
		"2.3": "2.3", "02.3": "2.3", "greetings.3": "2.3", "1-2": "1.1 1.2 1.3 1.4 " + lesson2, "02-02": lesson2,
		"2": lesson2, "02": lesson2, "02-greetings": lesson2, "Greetings": lesson2, "./lessons/02-greetings/": lesson2,
	} {
		selection, err := c.Select(id)
		require.NoError(t, err, id)
		var ids []string
		for _, e := range selection.Exercises() {
			ids = append(ids, e.ID)
		}
		assert.Equal(t, want, strings.Join(ids, " "), id)
	}
	for id, nearest := range map[string]string{
		"": "01-words", "0": "01-words", "7": "02-greetings", "2.9": "2.1", "2.": "2.1", "2.1.1": "2.1", "-1": "01-words", "+1": "01-words",
		"1-9": "1-2", "2-1": "1-2", "gretings": "02-greetings", "65537": "02-greetings", "../2": "01-words",
	} {
		_, err := c.Select(id)
		var unknown *course.IDError
		require.ErrorAs(t, err, &unknown, id)
		assert.Equal(t, nearest, unknown.Near[0], id)
	}
}

func FuzzSelect(f *testing.F) {
	c := coursetest.Load(f, coursetest.Files())
	for _, id := range []string{"1.1", "1-2", "words", "9-", "\xff.1"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		selection, err := c.Select(id)
		if err == nil {
			require.NotEmpty(t, selection.Exercises())
			return
		}
		var unknown *course.IDError
		require.ErrorAs(t, err, &unknown)
		require.NotEmpty(t, unknown.Near)
		for _, near := range unknown.Near {
			_, err := c.Select(near)
			require.NoError(t, err, "a suggestion must work")
		}
	})
}

func FuzzHints(f *testing.F) {
	const page = "lessons/01-words/README.md"
	repo := coursetest.Files()
	f.Add(string(repo[page].Data))
	f.Add("### Exercise 1.1: x\n[a](_starter/../../../x)<details><summary>Hint 1</summary></details>")
	f.Fuzz(func(t *testing.T, text string) {
		coursetest.Put(repo, page, text)
		c := coursetest.Load(t, repo)
		for _, e := range c.Lessons[0].Exercises {
			require.LessOrEqual(t, len(e.Hints), strings.Count(text, "<details"))
			require.NotContains(t, strings.Split(e.File, "/"), "..", "an exercise's file must stay in its lesson")
		}
		c.Rewrite(page, []byte(text))
	})
}

func TestFreshCopy(t *testing.T) {
	repo := coursetest.Files()
	coursetest.Put(repo, "lessons/01-words/solution/words/page.html", "<p>example.com/tiny/\r\n")
	coursetest.Put(repo, "lessons/01-words/.DS_Store", "")
	tree, err := coursetest.Load(t, repo).Fresh()
	require.NoError(t, err)

	names := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(name string) bool { return strings.Contains(name, "02-") })
	assert.Equal(t, strings.Fields(`docs/figures/09a0285313b7.svg docs/guide.md go.mod lessons/01-words/README.md lessons/01-words/main.go
		lessons/01-words/testdata/sample.txt
		lessons/01-words/words/cheer.go lessons/01-words/words/cheer_test.go lessons/01-words/words/given.go
		lessons/01-words/words/page.html lessons/01-words/words/quote.go lessons/01-words/words/quote_test.go
		lessons/01-words/words/shout.go lessons/01-words/words/shout_test.go
		lessons/01-words/words/twice.go lessons/01-words/words/twice_test.go
		scripts/conformance/cases_test.go shared/exercisetest/begin.go`), names)
	assert.Contains(t, string(tree["lessons/01-words/words/shout.go"]), "TODO")
	assert.Contains(t, string(tree["lessons/01-words/README.md"]), "[`Shout`](words/shout.go)")
	assert.Contains(t, string(tree["docs/guide.md"]), "(../lessons/01-words/words/shout.go)")
	assert.Equal(t, "<p>example.com/tiny/\r\n", string(tree["lessons/01-words/words/page.html"]), "assets are copied as they are")
}

func TestRewriteKeepsImportsSorted(t *testing.T) {
	c := coursetest.Load(t, coursetest.Files())
	got := c.Rewrite("lessons/02-greetings/main.go", []byte("package main\r\n\r\nimport (\r\n\t\"example.com/tiny/lessons/01-words/solution/words\"\r\n\t\"github.com/a/b\"\r\n)\r\n\r\nvar x\r\n"))
	assert.Equal(t, "package main\n\nimport (\n\t\"github.com/a/b\"\n\t\"mywork/lessons/01-words/words\"\n)\n\nvar x\n", string(got))
}

func TestVersionFollowsWhatACopyHolds(t *testing.T) {
	version := func(name, old, text string) course.Version {
		repo := coursetest.Files()
		coursetest.Edit(t, repo, name, old, text)
		v, err := coursetest.Load(t, repo).Version()
		require.NoError(t, err)
		return v
	}
	same := version("go.mod", "\n", "\n")
	assert.Equal(t, same, version("docs/guide.md", "\n", "\r\n"))
	assert.Equal(t, same, version("lessons/01-words/main_test.go", "main", "other"))
	assert.NotEqual(t, same, version("lessons/01-words/_starter/words/shout.go", "TODO", "TO DO"))
	assert.NotEqual(t, same, version("lessons/01-words/solution/words/shout.go", "Upper", "Title"))
}

func TestNeedsFollowsImports(t *testing.T) {
	c := coursetest.Load(t, coursetest.Files())
	needs := c.Needs("lessons/02-greetings/greet")
	assert.True(t, needs["lessons/01-words/words"] && needs["strconv"] && needs["shared/exercisetest"], needs)
	assert.False(t, c.Needs("lessons/01-words")["shared/exercisetest"], "a program does not need its packages' tests")
}
