package verify

import (
	"context"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/figure"
	"example.com/agent-workbook/scripts/workbook/internal/gocmd"
)

// checkFigures holds the book's drawings to their Mermaid blocks, and its
// steppers to a new run.
func (v *verifier) checkFigures(ctx context.Context, pages []*page) {
	for _, p := range pages {
		for _, block := range p.Blocks {
			if block.Language == "mermaid" && !v.exists(figure.DrawingPath(block)) {
				v.fault(p.name, block.Line, "the book's drawing of this diagram is stale; run go run ./%s", figure.DrawProgram)
			}
		}
	}
	if diagrams, err := figure.Diagrams(v.course.FS); err == nil && v.Only == nil {
		for _, name := range figure.Unused(v.course.FS, diagrams) {
			v.fault(name, 0, "no diagram needs this drawing; run go run ./%s", figure.DrawProgram)
		}
	}
	if v.scope.Only == nil {
		v.checkSteppers(ctx)
	}
}

func (v *verifier) checkSteppers(ctx context.Context) {
	inScope := func(name string) bool {
		return slices.ContainsFunc(v.scope.Lessons, func(l *course.Lesson) bool { return figure.StepperPath(l.Name) == name })
	}
	switch {
	case v.Only != nil && !slices.ContainsFunc(v.filesUnder(figure.Dir), inScope):
		return
	case v.Checkout == "" || !v.exists(figure.RecordProgram):
		if slices.ContainsFunc(v.filesUnder(figure.Dir), inScope) {
			v.note("the steppers were not run again, which takes a checkout")
		}
		return
	}
	v.progress("steppers")
	var problem strings.Builder
	cmd := gocmd.Command(ctx, v.Checkout, "go", "run", "./"+figure.RecordProgram, "-stale")
	cmd.Stderr = &problem
	stale, err := cmd.Output()
	if err != nil {
		v.fault(figure.RecordProgram+"/main.go", 0, "the steppers cannot be recorded: %v\n%s", err, problem.String())
	}
	for _, name := range strings.Fields(string(stale)) {
		if v.Only == nil || inScope(name) {
			v.fault(name, 0, "this stepper differs from a real run; run go run ./%s", figure.RecordProgram)
		}
	}
}
