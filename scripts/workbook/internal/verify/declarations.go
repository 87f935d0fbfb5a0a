package verify

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// A declaration is what a learner is promised about one exported name.
type declaration struct {
	signature, doc string
	line           int
}

type declared struct {
	positions *token.FileSet
	byName    map[string]declaration
}

// declarations returns the exported functions, methods, types, fields,
// constants and variables of a Go file, or nil if it does not parse.
func declarations(source []byte) map[string]declaration {
	d := declared{token.NewFileSet(), map[string]declaration{}}
	file, err := parser.ParseFile(d.positions, "", files.Normalize(source), parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d.addFunc(decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				d.addSpec(spec, decl.Doc.Text())
			}
		}
	}
	return d.byName
}

func (d declared) add(owner string, name *ast.Ident, signature, doc string) {
	if name.IsExported() && (owner == "" || token.IsExported(owner)) {
		d.byName[strings.TrimPrefix(owner+"."+name.Name, ".")] = declaration{signature, doc, d.positions.Position(name.Pos()).Line}
	}
}

func (d declared) addFunc(fn *ast.FuncDecl) {
	owner, receiver := "", ""
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		receiver = types.ExprString(fn.Recv.List[0].Type)
		owner, _, _ = strings.Cut(strings.TrimPrefix(receiver, "*"), "[")
		receiver = "(" + receiver + ") "
	}
	rest := strings.TrimPrefix(types.ExprString(fn.Type), "func")
	d.add(owner, fn.Name, "func "+receiver+fn.Name.Name+typeParameters(fn.Type.TypeParams)+rest, fn.Doc.Text())
}

func (d declared) addSpec(spec ast.Spec, doc string) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			signature := name.Name
			if spec.Type != nil {
				signature += " " + types.ExprString(spec.Type)
			}
			d.add("", name, signature, doc+spec.Doc.Text())
		}
	case *ast.TypeSpec:
		shape := types.ExprString(spec.Type)
		// Unexported fields are the learner's to choose.
		if fields, ok := spec.Type.(*ast.StructType); ok {
			shape = "struct"
			for _, field := range fields.Fields.List {
				for _, name := range field.Names {
					d.add(spec.Name.Name, name, name.Name+" "+types.ExprString(field.Type), field.Doc.Text()+field.Comment.Text())
				}
			}
		}
		d.add("", spec.Name, "type "+spec.Name.Name+typeParameters(spec.TypeParams)+" "+shape, doc+spec.Doc.Text())
	}
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	inParentheses := strings.TrimPrefix(types.ExprString(&ast.FuncType{Params: list}), "func")
	return "[" + inParentheses[1:len(inParentheses)-1] + "]"
}
