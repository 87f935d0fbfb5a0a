package course

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strings"
)

// Imports lists what the repository's Go file name imports. A package of the
// course is given as its folder in the copy, any other by its import path.
func (c *Course) Imports(name string) []string {
	if known, ok := c.imports.Load(name); ok {
		paths, _ := known.([]string)
		return paths
	}
	// A file that cannot be read or parsed imports nothing; the compiler reports it.
	data, _ := fs.ReadFile(c.FS, name)
	file, _ := parser.ParseFile(token.NewFileSet(), name, append(data, '\n'), parser.ImportsOnly)
	var paths []string
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		if dir, ok := strings.CutPrefix(imported, c.Module+"/"); ok {
			imported, _ = CopyPath(dir)
		}
		paths = append(paths, imported)
	}
	c.imports.Store(name, paths)
	return paths
}

// Needs returns the package in the copy's folder dir and all that it and its
// tests import, directly or through other packages of the course.
func (c *Course) Needs(dir string) map[string]bool {
	sources, _ := c.Sources() // with no sources, nothing is known to be needed
	byDir := map[string][]string{}
	for target, source := range sources {
		if path.Ext(target) == ".go" && (path.Dir(target) == dir || !strings.HasSuffix(target, "_test.go")) {
			byDir[path.Dir(target)] = append(byDir[path.Dir(target)], source)
		}
	}
	needs := map[string]bool{}
	var visit func(string)
	visit = func(pkg string) {
		if needs[pkg] {
			return
		}
		needs[pkg] = true
		for _, source := range byDir[pkg] {
			for _, imported := range c.Imports(source) {
				visit(imported)
			}
		}
	}
	visit(dir)
	return needs
}
