package release

import (
	"go/ast"
	"go/types"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var roleLine = regexp.MustCompile(`(?m)^Role: (runtime|example|test support)\.$`)

// roles maps the folder of each library package to the role in its doc comment.
func roles(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, s := range sources(t, "lessons", "shared", "internal") {
		if s.isTest() || s.isStarter() || s.Name.Name == "main" {
			continue
		}
		if match := roleLine.FindStringSubmatch(s.Doc.Text()); match != nil {
			all[s.dir()] = match[1]
		} else if all[s.dir()] == "" {
			all[s.dir()] = ""
		}
	}
	return all
}

func isInternal(folder string) bool { return strings.Contains("/"+folder+"/", "/internal/") }

func architecture(t *testing.T) string {
	text, err := fs.ReadFile(repository, "docs/architecture.md")
	require.NoError(t, err)
	return string(text)
}

func TestTheManualGivesEachPackageItsRole(t *testing.T) {
	var declared, listed []string
	for folder, role := range roles(t) {
		assert.NotEmpty(t, role, "the doc comment of %s must end with its role", folder)
		if !isInternal(folder) {
			group := strings.TrimPrefix(regexp.MustCompile(`^(shared|lessons/\d\d)`).FindString(folder), "lessons/")
			declared = append(declared, group+" "+path.Base(folder)+": "+role)
		}
	}
	for _, row := range regexp.MustCompile(`(?m)^\| (\d\d|shared) \|(.*?)\|(.*?)\|(.*?)\|`).FindAllStringSubmatch(architecture(t), -1) {
		for i, role := range []string{"runtime", "example", "test support"} {
			for _, name := range regexp.MustCompile(`\w+`).FindAllString(row[2+i], -1) {
				listed = append(listed, row[1]+" "+name+": "+role)
			}
		}
	}
	assert.Empty(t, missing(declared, listed), "docs/architecture.md lacks these")
	assert.Empty(t, missing(listed, declared), "docs/architecture.md is wrong about these")
}

func TestRuntimeImportsOnlyRuntime(t *testing.T) {
	role := roles(t)
	var crossings []string
	for _, s := range sources(t, "lessons", "shared", "internal") {
		for _, imported := range s.imports() {
			if folder, ours := strings.CutPrefix(imported, module); ours && !s.isTest() && role[s.dir()] == "runtime" && role[folder] != "runtime" {
				crossings = append(crossings, s.name+" imports "+path.Base(folder))
			}
		}
	}
	// docs/architecture.md gives the reason for the one exception.
	assert.Equal(t, []string{"lessons/14-subgraphs/solution/supervisor/desk.go imports weatherdesk"}, crossings)
}

func TestEveryErrorKindIsNamedInOnePlace(t *testing.T) {
	for _, s := range sources(t, "lessons", "shared", "internal") {
		ast.Inspect(s.File, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "errkind.New" {
				if literal, ok := call.Args[0].(*ast.BasicLit); ok {
					t.Errorf("%s: use a constant of shared/errkind/kinds.go for the kind %s", s.name, literal.Value)
				}
			}
			return !s.isTest()
		})
	}
}

func TestEachRuntimePackageHasARunnableExample(t *testing.T) {
	var shown []string
	for _, s := range sources(t, "lessons", "shared") {
		if s.isTest() && slices.ContainsFunc(s.Comments, func(c *ast.CommentGroup) bool { return strings.HasPrefix(c.Text(), "Output:") }) {
			shown = append(shown, s.dir())
		}
	}
	for folder, role := range roles(t) {
		if role == "runtime" && !isInternal(folder) && !slices.Contains(shown, folder) {
			t.Errorf("%s has no Example with an output", folder)
		}
	}
}
