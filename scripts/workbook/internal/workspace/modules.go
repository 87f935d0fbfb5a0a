package workspace

import (
	"go/version"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
)

// keepRequirements changes go.mod and go.sum in tree to the learner's own, with
// what the course needs added. Otherwise an answer that needed a go get would
// stop compiling.
func (w *Copy) keepRequirements(tree course.Tree) {
	own, err := w.Read("go.mod")
	if err != nil || !w.Edited("go.mod") {
		return
	}
	if merged, err := mergeModules(files.Normalize(own), tree["go.mod"]); err == nil {
		tree["go.mod"] = merged
	} else if files.Hash(tree["go.mod"]) == w.manifest.Files["go.mod"] {
		tree["go.mod"] = own // the course has nothing to add
	}
	sums, _ := w.Read("go.sum") // with none, there are no sums to keep
	if lines := slices.Concat(files.Lines(sums), files.Lines(tree["go.sum"])); len(lines) > 0 {
		lines = slices.DeleteFunc(lines, func(line string) bool { return len(strings.Fields(line)) != 3 })
		slices.Sort(lines)
		tree["go.sum"] = []byte(strings.Join(slices.Compact(lines), "\n") + "\n")
	}
}

func mergeModules(own, fresh []byte) ([]byte, error) {
	merged, err := modfile.Parse("go.mod", own, nil)
	if err != nil {
		return nil, err
	}
	needed, err := modfile.Parse("go.mod", fresh, nil)
	if err != nil || merged.Module == nil || merged.Go == nil {
		return fresh, err
	}
	if version.Compare("go"+merged.Go.Version, "go"+needed.Go.Version) < 0 {
		if err := merged.AddGoStmt(needed.Go.Version); err != nil {
			return nil, err
		}
	}
	for _, need := range needed.Require {
		isMet := slices.ContainsFunc(merged.Require, func(have *modfile.Require) bool {
			return have.Mod.Path == need.Mod.Path && semver.Compare(have.Mod.Version, need.Mod.Version) >= 0
		})
		if !isMet {
			if err := merged.AddRequire(need.Mod.Path, need.Mod.Version); err != nil {
				return nil, err
			}
		}
	}
	merged.Cleanup()
	return merged.Format()
}
