package verify

import (
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/agent-workbook/scripts/workbook/internal/course"
	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/markdown"
)

// A page is a Markdown file to verify.
type page struct {
	*markdown.Page
	name     string
	isLesson bool
}

// pages returns the pages in scope. For one exercise there are none.
func (v *verifier) pages() []*page {
	var pages []*page
	for _, lesson := range v.scope.Lessons {
		for _, track := range course.Tracks {
			if lesson.Pages[track] != nil && v.scope.Only == nil {
				pages = append(pages, &page{lesson.Pages[track], lesson.TextOf(track), true})
			}
		}
	}
	if v.Only != nil {
		return pages
	}
	for _, name := range append(v.filesUnder("docs"), "README.md") {
		if data, err := fs.ReadFile(v.course.FS, name); err == nil && path.Ext(name) == ".md" {
			pages = append(pages, &page{markdown.Parse(data), name, false})
		}
	}
	return pages
}

// mayComeLater reports whether a missing path is forgiven because only some
// lessons are being verified and it lies outside them.
func (v *verifier) mayComeLater(name string) bool {
	return v.Only != nil && !slices.ContainsFunc(v.scope.Lessons, func(l *course.Lesson) bool { return strings.HasPrefix(name, l.Dir()+"/") })
}

func (v *verifier) checkLinks(p *page) {
	_, pageIsCopied := course.CopyPath(p.name)
	for _, link := range p.Links {
		file, anchor, ok := link.Local()
		if !ok {
			continue
		}
		target := p.name
		if unescaped, err := url.PathUnescape(file); err == nil && file != "" {
			target = path.Join(path.Dir(p.name), unescaped)
		}
		inCopy, _ := course.CopyPath(target)
		switch {
		case !v.exists(target) && v.mayComeLater(target):
			v.note("%s:%d: %s does not exist yet; a full verify will count that as a fault", p.name, link.Line, target)
		case !v.exists(target):
			v.fault(p.name, link.Line, "the link leads to %s, which does not exist", target)
		case pageIsCopied && !v.inCopy(inCopy):
			v.fault(p.name, link.Line, "a copy does not hold %s; name it in backticks and do not link it", target)
		case anchor != "" && pageIsCopied && target == "README.md":
			v.fault(p.name, link.Line, "a copy has a README of its own, without #%s; link to a page in docs/", anchor)
		case anchor != "" && path.Ext(target) == ".md" && !v.hasAnchor(target, anchor):
			v.fault(p.name, link.Line, "%s has no heading for #%s", target, anchor)
		}
	}
}

func (v *verifier) hasAnchor(name, anchor string) bool {
	data, _ := fs.ReadFile(v.course.FS, name) // what cannot be read has no headings
	return slices.ContainsFunc(markdown.Parse(data).Headings, func(h markdown.Heading) bool { return h.Anchor() == anchor })
}

// checkedBlocks returns the blocks outside hints that are not sketches.
func (p *page) checkedBlocks() []markdown.Block {
	return slices.DeleteFunc(slices.Clone(p.Blocks), func(b markdown.Block) bool {
		return b.End == 0 || b.Marker == "sketch" || slices.ContainsFunc(p.Folds, func(f markdown.Fold) bool {
			return course.IsHint(f) && f.Line < b.Line && b.Line < f.End
		})
	})
}

func (v *verifier) checkBlocks(p *page) {
	for _, fold := range p.Folds {
		if fold.End == 0 {
			v.fault(p.name, fold.Line, "this <details> is never closed")
		}
	}
	if n := len(p.Blocks); n > 0 && p.Blocks[n-1].End == 0 {
		v.fault(p.name, p.Blocks[n-1].Line, "this block is never closed")
	}
	for _, block := range p.checkedBlocks() {
		source, isExcerpt := strings.CutPrefix(block.Marker, "excerpt:")
		switch {
		case isExcerpt:
			v.checkExcerpt(p, block, path.Join(path.Dir(p.name), strings.TrimSpace(source)))
		case !p.isLesson || block.Language == "console" || block.Language == "mermaid":
		case block.Language == "sh":
			v.checkCommands(p, block)
		default:
			v.fault(p.name, block.Line, "nothing checks this block; put <!-- excerpt: FILE --> or <!-- sketch --> above it, or make it a console block")
		}
	}
}

func (v *verifier) checkExcerpt(p *page, block markdown.Block, source string) {
	data, err := fs.ReadFile(v.course.FS, source)
	if err != nil {
		v.fault(p.name, block.Line-1, "the excerpt names %s, which does not exist; the path is relative to the page", source)
		return
	}
	if strings.Trim(strings.Join(block.Body, ""), "/. \t") == "" {
		v.fault(p.name, block.Line, "the excerpt is empty")
	} else if i := strayLine(block.Body, files.Lines(data)); i >= 0 {
		v.fault(p.name, block.Line+1+i, "this line does not come next in %s; copy it again, or put // ... where lines are left out\n%s", source, strings.TrimSpace(block.Body[i]))
	}
}

var (
	toolCommand = regexp.MustCompile(`workbook (?:check|hint|diff|solution|skip|reset|run|verify) +([0-9a-z][^\s;|&]*)`)
	lessonPath  = regexp.MustCompile(`\blessons/[\w./-]+`)
)

// checkCommands checks that the IDs and paths in an sh block exist in a copy.
func (v *verifier) checkCommands(p *page, block markdown.Block) {
	for i, line := range block.Body {
		for _, m := range toolCommand.FindAllStringSubmatch(line, -1) {
			number, _, _ := strings.Cut(m[1], ".")
			lessons, err := v.course.Select(number)
			elsewhere := v.Only != nil && (err != nil || !slices.Contains(v.scope.Lessons, lessons.Lessons[0]))
			if _, err := v.course.Select(m[1]); err != nil && !elsewhere {
				v.fault(p.name, block.Line+1+i, "there is no exercise or lesson %s", m[1])
			}
		}
		for _, name := range lessonPath.FindAllString(line, -1) {
			if name = strings.TrimRight(name, "./"); !v.inCopy(name) && !v.mayComeLater(name) {
				v.fault(p.name, block.Line+1+i, "a copy holds no %s; write commands as they are typed there, without solution/", name)
			}
		}
	}
}
