package exercisetest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A place is where in the course a test runs.
type place struct {
	root      string // the folder that holds lessons/
	lesson    string // "3" for lessons/03-graph-loop
	reference bool   // under solution/, so in the repository and not in a copy
}

var (
	lessonFolder = regexp.MustCompile(`^(.*)/lessons/0*(\d+)-[^/]+/(solution/)?`)
	exerciseTest = regexp.MustCompile(`^TestExercise(\d+)`)
)

func locate(dir string) place {
	match := lessonFolder.FindStringSubmatch(filepath.ToSlash(dir) + "/")
	if match == nil {
		return place{}
	}
	return place{root: filepath.FromSlash(match[1] + "/"), lesson: match[2], reference: match[3] != ""}
}

func (p place) exerciseID(testName string) string {
	match := exerciseTest.FindStringSubmatch(testName)
	if match == nil || p.lesson == "" {
		return ""
	}
	return p.lesson + "." + match[1]
}

// wrongFolder returns a warning if the learner seems to think that this run
// tests their own code. It must be called while a test runs: only then does
// go test's cache notice that the result depends on the copy and the variable.
func (p place) wrongFolder(runPattern string) string {
	if !p.reference || !strings.Contains(runPattern, "Exercise") || os.Getenv("WORKBOOK_REFERENCE") == "1" {
		return ""
	}
	if _, err := os.Stat(filepath.Join(p.root, "work", ".workbook")); err != nil {
		return ""
	}
	return `This would test the reference, not your code. Your copy is in work/.

  cd work

Then run the test there. To test the reference, set WORKBOOK_REFERENCE=1.`
}

func runPattern() string {
	if f := flag.Lookup("test.run"); f != nil {
		return f.Value.String()
	}
	return ""
}
