package verify

import (
	"bytes"
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

func isSource(name string) bool {
	return path.Ext(name) == ".go" && !strings.Contains(name, "/testdata/")
}

// checkSources checks the Go files of a lesson that reach a copy.
func (v *verifier) checkSources(lesson *course.Lesson) {
	for _, name := range v.filesUnder(lesson.Dir()) {
		if _, copied := course.CopyPath(name); isSource(name) && (copied || strings.HasSuffix(name, "_ref_test.go")) {
			v.checkSource(name, lesson)
		}
	}
}

// checkSource checks one Go file, of a lesson or (given nil) of none.
func (v *verifier) checkSource(name string, lesson *course.Lesson) {
	data, err := fs.ReadFile(v.course.FS, name)
	if err != nil {
		v.fault(name, 0, "%v", err)
		return
	}
	data = files.Normalize(data)
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, data, parser.SkipObjectResolution)
	if syntax := (scanner.ErrorList{}); errors.As(err, &syntax) {
		v.fault(name, syntax[0].Pos.Line, "%s", syntax[0].Msg)
		return
	}
	if _, copied := course.CopyPath(name); copied {
		// Rewriting the imports could spoil the layout of a file that was sound.
		for _, text := range [][]byte{data, v.course.Rewrite(name, data)} {
			if formatted, err := format.Source(text); err == nil && !bytes.Equal(formatted, text) {
				v.fault(name, firstDifference(files.Lines(text), files.Lines(formatted))+1, "gofmt would change this line, here or in a copy; run gofmt -w %s", name)
				break
			}
		}
		for _, spec := range file.Imports {
			v.checkImport(name, positions.Position(spec.Pos()).Line, strings.Trim(spec.Path.Value, `"`), lesson)
		}
	}
	if lesson == nil || lesson.Page == nil || !strings.HasSuffix(name, "_test.go") {
		return
	}
	if at := readsTestdata.FindIndex(data); at != nil && strings.Contains(name, "/solution/") && !strings.HasSuffix(name, "_ref_test.go") {
		v.fault(name, bytes.Count(data[:at[0]], []byte("\n"))+1, "read a test's data with //go:embed, so that check can use the course's version when a learner changes it")
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && strings.HasPrefix(fn.Name.Name, "TestExercise") {
			if problem := v.testProblem(name, file, fn, lesson); problem != "" {
				v.fault(name, positions.Position(fn.Pos()).Line, "%s %s", fn.Name.Name, problem)
			}
		}
	}
}

var readsTestdata = regexp.MustCompile(`\b(os|filepath)\.\w+\(.*"(\.\./)*testdata\b`)

func firstDifference(a, b []string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

func (v *verifier) checkImport(name string, line int, imported string, lesson *course.Lesson) {
	dir, ok := strings.CutPrefix(imported, v.course.Module+"/")
	if !ok {
		return
	}
	_, copied := course.CopyPath(dir)
	other, isLesson := strings.CutPrefix(dir, "lessons/")
	switch {
	case !copied:
		v.fault(name, line, "a copy does not hold %s; import only lessons, shared/ and internal/", dir)
	case strings.Contains(dir, "/_starter"):
		v.fault(name, line, "import the package under solution/; the copy rewrites the path")
	case isLesson && strings.HasPrefix(name, "shared/"):
		v.fault(name, line, "shared/ must import no lesson")
	case isLesson && lesson != nil && other[:min(2, len(other))] > lesson.Name[:2]:
		v.fault(name, line, "a lesson must import no later lesson")
	}
}

// testProblem says what is wrong with an exercise's test, or returns "".
func (v *verifier) testProblem(name string, file *ast.File, fn *ast.FuncDecl, lesson *course.Lesson) string {
	i := slices.IndexFunc(lesson.Exercises, func(e *course.Exercise) bool { return strings.HasPrefix(fn.Name.Name, e.TestPrefix()) })
	switch {
	case i < 0 && v.scope.Only == nil:
		return "belongs to no exercise in the text; a test is named like TestExercise1_ReplacesByID"
	case i < 0 || !v.scope.Has(lesson.Exercises[i]) || lesson.Exercises[i].File == "":
		return ""
	case strings.HasSuffix(name, "_ref_test.go"):
		return "would not reach a copy; move it to a file whose name does not end in _ref_test.go"
	case path.Dir(name) != lesson.Exercises[i].TestDir():
		return "must sit beside " + path.Join(lesson.Exercises[i].TestDir(), path.Base(lesson.Exercises[i].File))
	case !strings.HasSuffix(file.Name.Name, "_test"):
		return "must be in the external test package, " + file.Name.Name + "_test, so that any correct answer passes"
	case fn.Body == nil || len(fn.Body.List) == 0 || !callsBegin(fn.Body.List[0]):
		return "must start with x := exercisetest.Begin(t)"
	}
	return ""
}

func callsBegin(statement ast.Stmt) bool {
	found := false
	ast.Inspect(statement, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "exercisetest.Begin" {
			found = true
		}
		_, isDeferred := node.(*ast.FuncLit)
		return !isDeferred
	})
	return found
}

var unsolvedCall = regexp.MustCompile(`exercise\.Unsolved\("([^"]*)"\)`)

// checkStarter holds a starter to its reference.
func (v *verifier) checkStarter(e *course.Exercise, starter, reference []byte) {
	if !bytes.Contains(starter, []byte("TODO")) {
		v.fault(e.Starter, 0, "the starter has no TODO line to say what to do")
	}
	for i, line := range files.Lines(starter) {
		if m := unsolvedCall.FindStringSubmatch(line); m != nil && m[1] != e.ID {
			v.fault(e.Starter, i+1, "this is exercise %s, but the starter names %s", e.ID, m[1])
		}
	}
	if e.Track == course.Project || e.StepAfter != nil {
		return // the learner chooses every name in a whole program
	}
	given, wanted := declarations(starter), declarations(reference)
	if given == nil || wanted == nil {
		return // checkSources reports a file that does not parse
	}
	for name, want := range wanted {
		switch got, ok := given[name]; {
		case !ok:
			v.fault(e.Starter, 0, "the starter lacks %s, which the reference exports", name)
		case got.signature != want.signature:
			v.fault(e.Starter, got.line, "%s differs from the reference's\nstarter    %s\nreference  %s", name, got.signature, want.signature)
		case got.doc != want.doc:
			a, b := strings.Split(got.doc, "\n"), strings.Split(want.doc, "\n")
			i := min(firstDifference(a, b), len(a)-1, len(b)-1)
			v.fault(e.Starter, got.line, "the doc comment of %s must be the reference's, word for word\nstarter    %s\nreference  %s", name, a[i], b[i])
		}
	}
	for name, got := range given {
		if _, ok := wanted[name]; !ok {
			v.fault(e.Starter, got.line, "the starter exports %s, and the reference does not", name)
		}
	}
}
