package book

import (
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"math"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/figure"
)

// The grid of a stepper's graph, in pixels.
const (
	columnGap, rowHeight = 62.0, 62.0
	nodeHeight           = 30.0
	loopHeight           = 22.0 // of an arrow from a node to itself
)

// A stepper is a figure.Stepper that is ready for its template.
type stepper struct {
	Title   string
	Caption template.HTML
	Graphs  []drawnGraph
	Frames  []frame
}

type frame struct {
	figure.Frame
	Number int
	Note   template.HTML
}

type drawnGraph struct {
	Title         string
	Width, Height float64
	Boxes         []box
	Arrows        []arrow
}

// A box is a node, by its centre.
type box struct {
	figure.Node
	X, Y, Width float64
}

func (b box) Left() float64 { return b.X - b.Width/2 }
func (b box) Top() float64  { return b.Y - nodeHeight/2 }

// IsEnd reports whether the box is one of a graph's two ends, and not a node.
func (b box) IsEnd() bool { return b.Label == "Start" || b.Label == "End" }

type arrow struct {
	figure.Edge
	Path string
}

// stepper returns the HTML of a lesson's stepper, or "" if it has none.
func (b *Book) stepper(p *page) (string, error) {
	name := figure.StepperPath(p.Lesson.Name)
	data, err := fs.ReadFile(b.course.FS, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	var recorded figure.Stepper
	if err = errors.Join(err, json.Unmarshal(data, &recorded)); err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	r := b.renderer(p.source, p.URL)
	s := stepper{Title: recorded.Title, Caption: r.render(recorded.Caption)}
	for _, g := range recorded.Graphs {
		s.Graphs = append(s.Graphs, drawGraph(g))
	}
	for i, f := range recorded.Frames {
		s.Frames = append(s.Frames, frame{f, i + 1, r.render(f.Note)})
	}
	var out strings.Builder
	err = templates().ExecuteTemplate(&out, "stepper.html", s)
	return out.String(), err
}

func drawGraph(g figure.Graph) drawnGraph {
	const margin = 4
	drawn := drawnGraph{Title: g.Title}
	top := margin + nodeHeight/2
	if slices.ContainsFunc(g.Edges, func(e figure.Edge) bool { return e.From == e.To }) {
		top += loopHeight
	}
	widths := map[int]float64{} // of each column's widest box
	for _, node := range g.Nodes {
		widths[node.Column] = max(widths[node.Column], 66, 24+7*float64(len(node.Label)))
	}
	boxes := map[string]box{}
	for _, node := range g.Nodes {
		placed := box{Node: node, Width: widths[node.Column], Y: top + float64(node.Row)*rowHeight}
		placed.X = margin + placed.Width/2
		for column := range node.Column {
			placed.X += widths[column] + columnGap
		}
		boxes[node.ID] = placed
		drawn.Boxes = append(drawn.Boxes, placed)
		drawn.Width = max(drawn.Width, placed.X+placed.Width/2+margin)
		drawn.Height = max(drawn.Height, placed.Y+nodeHeight/2+margin)
	}
	for _, edge := range g.Edges {
		hasTwin := slices.ContainsFunc(g.Edges, func(e figure.Edge) bool { return e.From == edge.To && e.To == edge.From })
		drawn.Arrows = append(drawn.Arrows, arrow{edge, arrowPath(boxes[edge.From], boxes[edge.To], hasTwin)})
	}
	return drawn
}

// arrowPath goes from side to side, or straight up or down within a column.
// An arrow with a twin, which comes back the other way, makes room for it.
func arrowPath(from, to box, hasTwin bool) string {
	const gap = 3
	switch {
	case from.ID == to.ID:
		return fmt.Sprintf("M%g %gc-8 -%g 32 -%[3]g 24 -%d", from.X-12, from.Top(), loopHeight+6, gap)
	case from.Column == to.Column:
		down := math.Copysign(1, to.Y-from.Y)
		x := from.X
		if hasTwin {
			x -= 10 * down
		}
		return fmt.Sprintf("M%g %gV%g", x, from.Y+down*nodeHeight/2, to.Y-down*(nodeHeight/2+gap))
	}
	start, end := from.X+from.Width/2, to.Left()-gap
	bend := max(start, end-56)
	middle := (bend + end) / 2
	return fmt.Sprintf("M%g %gH%gC%g %[2]g %[4]g %g %g %[5]gH%[7]g", start, from.Y, bend, middle-3, to.Y, end-6, end)
}
