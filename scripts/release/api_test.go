package release

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// exported returns a line for each name that file exports, with its type. The
// names of parameters are left out, as no caller depends on them.
func exported(file *ast.File) []string {
	var lines []string
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			name := d.Name.Name
			if d.Recv != nil {
				name = typeOf(d.Recv.List[0].Type) + "." + name
			}
			if d.Name.IsExported() && ast.IsExported(strings.TrimPrefix(name, "*")) {
				lines = append(lines, "func "+name+typeParameters(d.Type.TypeParams)+strings.TrimPrefix(typeOf(d.Type), "func"))
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				lines = append(lines, exportedBy(d.Tok, spec)...)
			}
		}
	}
	return lines
}

func exportedBy(keyword token.Token, spec ast.Spec) []string {
	var lines []string
	switch s := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range s.Names {
			if name.IsExported() {
				lines = append(lines, fmt.Sprint(keyword, " ", name))
			}
		}
	case *ast.TypeSpec:
		if !s.Name.IsExported() {
			return nil
		}
		head := "type " + s.Name.Name + typeParameters(s.TypeParams)
		fields, isStruct := s.Type.(*ast.StructType)
		if !isStruct { // an interface is one line, since a new method breaks its implementers
			return []string{head + " " + typeOf(s.Type)}
		}
		lines = append(lines, head+" struct")
		for _, field := range fields.Fields.List {
			if len(field.Names) == 0 {
				lines = append(lines, "field "+s.Name.Name+" embeds "+typeOf(field.Type))
			}
			for _, name := range field.Names {
				if line := fmt.Sprint("field ", s.Name, ".", name, " ", typeOf(field.Type)); name.IsExported() && field.Tag != nil {
					lines = append(lines, line+" "+strings.Fields(strings.Trim(field.Tag.Value, "`"))[0])
				} else if name.IsExported() {
					lines = append(lines, line)
				}
			}
		}
	}
	return lines
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var parameters []string
	for _, field := range list.List {
		for _, name := range field.Names {
			parameters = append(parameters, name.Name+" "+typeOf(field.Type))
		}
	}
	return "[" + strings.Join(parameters, ", ") + "]"
}

func typeOf(expr ast.Expr) string {
	ast.Inspect(expr, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			dropNames(function.Params)
			dropNames(function.Results)
		}
		return true
	})
	return types.ExprString(expr)
}

func dropNames(list *ast.FieldList) {
	if list == nil {
		return
	}
	var unnamed []*ast.Field
	for _, field := range list.List {
		for range max(len(field.Names), 1) {
			unnamed = append(unnamed, &ast.Field{Type: field.Type})
		}
	}
	list.List = unnamed
}

func TestTheListingHasTypesAndNoPrivateNames(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
		const Max, min = 1, 0
		type Box[T any] struct { Item T; size int }
		type Reader interface { Read(ctx context.Context) (n int) }
		type hidden struct { Field int }
		func (b *Box[T]) Put(a, b T) error
		func (hidden) Method()
		func New[T any](item T) *Box[T]`, 0)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"const Max", "type Box[T any] struct", "field Box.Item T", "type Reader interface{Read(context.Context) int}",
		"func *Box[T].Put(T, T) error", "func New[T any](T) *Box[T]",
	}, exported(file))
}

func TestNoExportedNameLeaves(t *testing.T) {
	var now []string
	for _, s := range sources(t, "lessons", "shared") {
		if !s.isTest() && !s.isStarter() && s.Name.Name != "main" && !strings.Contains(s.name, "/internal/") {
			for _, line := range exported(s.File) {
				now = append(now, s.dir()+": "+line)
			}
		}
	}
	holdTo(t, "api.txt", now)
}
