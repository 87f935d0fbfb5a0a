package check

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

// courseTests returns the course's version of each file that judges e and that
// the learner changed or removed: a test, its data, or a test helper such as the
// mock. A weakened test must not give a pass. Tests embed their data, which is
// how an overlay can reach it.
func (c *Checker) courseTests(e *course.Exercise) (gocmd.Overlay, error) {
	sources, err := c.Copy.Course.Sources()
	if err != nil {
		return nil, err
	}
	needs := c.Copy.Course.Needs(e.Package())
	overlay := gocmd.Overlay{}
	for name, source := range sources {
		pkg := path.Dir(name)
		// A data file belongs to the nearest package above it.
		for path.Ext(name) != ".go" && !needs[pkg] && pkg != "." {
			pkg = path.Dir(pkg)
		}
		isTest := strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/")
		if !needs[pkg] || !c.Copy.Edited(name) || c.Copy.Course.ExerciseAt(name) != nil {
			continue
		}
		if isTest && pkg == e.Package() || !isTest && c.isTestSupport(pkg, sources) {
			if overlay[name], err = c.Copy.Course.Render(source); err != nil {
				return nil, fmt.Errorf("read the course's tests: %w", err)
			}
		}
	}
	return overlay, nil
}

// isTestSupport reads the role in a package's doc comment, as the course has it.
func (c *Checker) isTestSupport(pkg string, sources map[string]string) bool {
	for name, source := range sources {
		if path.Dir(name) == pkg {
			data, _ := fs.ReadFile(c.Copy.Course.FS, source) // Sources has just listed it
			if bytes.Contains(data, []byte("// Role: test support.")) {
				return true
			}
		}
	}
	return false
}
