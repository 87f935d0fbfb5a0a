package exercisetest

import (
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"strconv"
	"strings"
)

// Testify prints values in Go syntax, with every type name, every empty field
// and bytes in hexadecimal. This file reads that syntax and keeps what matters.

// readablePair tidies two values that differ, unless tidying would hide how.
func readablePair(want, got string) (string, string) {
	const room = pageWidth - len("  want   ")
	unfold := strings.Contains(want+got, `\n`) || max(len(readable(want, false)), len(readable(got, false))) > room
	tidyWant, tidyGot := readable(want, unfold), readable(got, unfold)
	if strings.Join(strings.Fields(tidyWant), " ") == strings.Join(strings.Fields(tidyGot), " ") {
		return want, got
	}
	return tidyWant, tidyGot
}

// readable tidies one value. Unfolded, a string is shown without quotes, and
// a list or a struct with one element on each line.
func readable(value string, unfold bool) string {
	expr, err := parser.ParseExpr(value)
	if err != nil {
		return value
	}
	if text, ok := stringValue(expr); ok {
		switch {
		case unfold && text == "":
			return "(nothing)"
		case unfold:
			return strings.TrimSuffix(text, "\n")
		}
		return quote(text)
	}
	if list, ok := expr.(*ast.CompositeLit); ok && unfold && len(elements(list)) > 0 {
		return strings.Join(elements(list), "\n")
	}
	return tidy(expr)
}

func tidy(expr ast.Expr) string {
	if text, ok := stringValue(expr); ok {
		return quote(text)
	}
	switch e := expr.(type) {
	case *ast.KeyValueExpr:
		return tidy(e.Key) + ": " + tidy(e.Value)
	case *ast.UnaryExpr:
		return e.Op.String() + tidy(e.X)
	case *ast.CompositeLit:
		inside := strings.Join(elements(e), ", ")
		switch name := e.Type.(type) {
		case *ast.ArrayType:
			return "[" + inside + "]"
		case *ast.SelectorExpr:
			return name.Sel.Name + "{" + inside + "}"
		}
		return "{" + inside + "}"
	case *ast.CallExpr:
		if _, isList := e.Fun.(*ast.ArrayType); isList && isZero(e) {
			return "[]"
		}
		// When the types differ, testify names each a second time: T(T{…}).
		if len(e.Args) == 1 {
			if inner, ok := e.Args[0].(*ast.CompositeLit); ok {
				return tidy(inner)
			}
		}
	}
	var b strings.Builder
	if err := printer.Fprint(&b, token.NewFileSet(), expr); err != nil {
		return "?"
	}
	return b.String()
}

// elements leaves out the fields of a struct that hold their zero value.
func elements(list *ast.CompositeLit) []string {
	var kept []string
	for _, element := range list.Elts {
		if !isZeroField(element) {
			kept = append(kept, tidy(element))
		}
	}
	return kept
}

func isZeroField(element ast.Expr) bool {
	field, ok := element.(*ast.KeyValueExpr)
	if !ok {
		return false
	}
	_, named := field.Key.(*ast.Ident)
	return named && isZero(field.Value)
}

func isZero(expr ast.Expr) bool {
	switch e := expr.(type) {
	case *ast.BasicLit:
		return e.Value == `""` || e.Value == "0" || e.Value == "0x0"
	case *ast.Ident:
		return e.Name == "nil" || e.Name == "false"
	case *ast.CallExpr: // a conversion, such as []string(nil)
		return len(e.Args) == 1 && isZero(e.Args[0])
	case *ast.CompositeLit:
		return len(elements(e)) == 0
	}
	return false
}

// stringValue returns the text of a string, or of a slice of bytes.
func stringValue(expr ast.Expr) (string, bool) {
	switch e := expr.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil && e.Kind == token.STRING
	case *ast.CompositeLit:
		var text []byte
		for _, element := range e.Elts {
			number, ok := element.(*ast.BasicLit)
			if !ok || !strings.HasPrefix(number.Value, "0x") {
				return "", false
			}
			b, err := strconv.ParseUint(number.Value, 0, 8)
			if err != nil {
				return "", false
			}
			text = append(text, byte(b))
		}
		return string(text), len(text) > 0
	}
	return "", false
}

// quote spares the reader the backslashes in a string that holds JSON.
func quote(text string) string {
	if strings.Contains(text, `"`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
