package book

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	gorender "github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"example.com/agent-workbook/scripts/workbook/internal/figure"
	"example.com/agent-workbook/scripts/workbook/internal/files"
	"example.com/agent-workbook/scripts/workbook/internal/markdown"
)

// A section is a heading that the contents list.
type section struct {
	Anchor, Title string
	Exercise      string // its ID, if the section is one
}

// A renderer turns Markdown of one file into HTML for one page, and notes the
// sections and the glossary's terms that it meets.
type renderer struct {
	book        *Book
	source, url string

	anchors  anchors
	sections []section
	terms    []string
}

func (b *Book) renderer(source, url string) *renderer {
	return &renderer{book: b, source: source, url: url, anchors: anchors{}}
}

// quotes curls quotes, and leaves alone the dashes and dots that a flag or a path may have.
var quotes = extension.NewTypographer(extension.WithTypographicSubstitutions(map[extension.TypographicPunctuation][]byte{
	extension.EnDash: nil, extension.EmDash: nil, extension.Ellipsis: nil, extension.LeftAngleQuote: nil, extension.RightAngleQuote: nil,
}))

// render trusts its Markdown, which is the course's own and never a learner's.
func (r *renderer) render(text string) template.HTML {
	converter := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, quotes),
		goldmark.WithRendererOptions(html.WithUnsafe(), gorender.WithNodeRenderers(util.Prioritized(r, 1))),
	)
	var out bytes.Buffer
	_ = converter.Convert([]byte(text), &out) // only a write can fail, and a buffer's does not
	return template.HTML(out.String())
}

// RegisterFuncs replaces goldmark's way with some kinds of node.
func (r *renderer) RegisterFuncs(register gorender.NodeRendererFuncRegisterer) {
	for kind, write := range map[ast.NodeKind]func(source []byte, node ast.Node) (before, after string){
		ast.KindHeading:         r.heading,
		ast.KindFencedCodeBlock: r.block,
		ast.KindLink:            r.link,
		ast.KindImage:           r.image,
		tables.KindTable:        table,
	} {
		afters := map[ast.Node]string{}
		register.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			markup := afters[node]
			if entering {
				markup, afters[node] = write(source, node)
			}
			_, err := w.WriteString(markup)
			if kind == ast.KindImage {
				return ast.WalkSkipChildren, err
			}
			return ast.WalkContinue, err
		})
	}
}

// anchors gives each heading of a page its anchor, as a code host does.
type anchors map[string]int

func (seen anchors) of(heading ast.Node, source []byte) string {
	anchor := markdown.Heading{Text: string(heading.Lines().Value(source))}.Anchor()
	seen[anchor]++
	if seen[anchor] > 1 {
		return fmt.Sprintf("%s-%d", anchor, seen[anchor]-1)
	}
	return anchor
}

var exerciseHeading = regexp.MustCompile(`^Exercise (\d+\.\d+): `)

func (r *renderer) heading(source []byte, node ast.Node) (before, after string) {
	level := node.(*ast.Heading).Level
	s := section{Anchor: r.anchors.of(node, source), Title: plainText(node, source)}
	before = fmt.Sprintf(`<h%d id="%s">`, level, s.Anchor)
	if m := exerciseHeading.FindStringSubmatch(s.Title); m != nil {
		s.Exercise, s.Title = m[1], strings.TrimPrefix(s.Title, m[0])
		dropStart(node, len(m[0]))
		before = fmt.Sprintf(`<h%d id="%s" class="exercise"><span class="kicker" data-status-of="%s">Exercise %[3]s</span> `, level, s.Anchor, s.Exercise)
	}
	if level == 2 || s.Exercise != "" {
		r.sections = append(r.sections, s)
	}
	return before, fmt.Sprintf(`<a class="anchor" href="#%s" aria-hidden="true" tabindex="-1"></a></h%d>`+"\n", s.Anchor, level)
}

// dropStart takes the first n bytes from the plain text that a node starts with.
func dropStart(node ast.Node, n int) {
	for child := node.FirstChild(); child != nil && n > 0; child = child.NextSibling() {
		if text, ok := child.(*ast.Text); ok {
			cut := min(n, text.Segment.Len())
			text.Segment.Start += cut
			n -= cut
		}
	}
}

// longLine is too long for any window. Output that has one is wrapped, so that its end can be seen.
var longLine = regexp.MustCompile(`.{120}`)

func (r *renderer) block(source []byte, node ast.Node) (before, after string) {
	language := string(node.(*ast.FencedCodeBlock).Language(source))
	code := node.Lines().Value(source)
	if language == "mermaid" {
		// A diagram that is not drawn yet shows as its source, and verify reports it.
		drawing, err := fs.ReadFile(r.book.course.FS, figure.DrawingPath(markdown.Block{Body: files.Lines(code)}))
		if err == nil {
			return `<figure class="diagram" tabindex="0">` + string(drawing), "</figure>\n"
		}
	}
	lines := strings.Join(highlight(language, string(code)), "\n")
	class := "listing"
	if language != "go" && longLine.Match(code) {
		class += " wrapped"
	}
	return fmt.Sprintf(`<div class="%s" data-language="%s"><pre tabindex="0"><code>%s`, class, template.HTMLEscapeString(language), lines), "</code></pre></div>\n"
}

func table([]byte, ast.Node) (before, after string) {
	return `<div class="table" tabindex="0"><table>`, "</table></div>\n"
}

func (r *renderer) link(_ []byte, node ast.Node) (before, after string) {
	target := string(node.(*ast.Link).Destination)
	file, anchor, isLocal := markdown.Link{Target: target}.Local()
	if !isLocal {
		return fmt.Sprintf(`<a href="%s" rel="noreferrer">`, template.HTMLEscapeString(target)), "</a>"
	}
	source := r.resolve(file)
	href := r.book.urlOf(source)
	if href == "" {
		return "", "" // verify reports a link to nothing
	}
	href = relative(r.url, href)
	attributes := ""
	if anchor != "" {
		href += "#" + anchor
		if source == glossarySource && r.source != glossarySource {
			r.terms = append(r.terms, anchor)
			attributes = fmt.Sprintf(` data-term="%s"`, template.HTMLEscapeString(anchor))
		}
	}
	return fmt.Sprintf(`<a href="%s"%s>`, template.HTMLEscapeString(href), attributes), "</a>"
}

// image shows only the course's own pictures: the book loads nothing from another host.
func (r *renderer) image(source []byte, node ast.Node) (before, after string) {
	alt := template.HTMLEscapeString(plainText(node, source))
	href := r.book.urlOf(r.resolve(string(node.(*ast.Image).Destination)))
	if href == "" {
		return alt, ""
	}
	return fmt.Sprintf(`<img src="%s" alt="%s">`, template.HTMLEscapeString(relative(r.url, href)), alt), ""
}

// resolve returns the repository's path for the file of a link.
func (r *renderer) resolve(file string) string {
	if file == "" {
		return r.source
	}
	if unescaped, err := url.PathUnescape(file); err == nil {
		file = unescaped
	}
	return path.Join(path.Dir(r.source), file)
}

// plainText returns the words of a node, with a space after each block.
func plainText(node ast.Node, source []byte) string {
	var out []byte
	_ = ast.Walk(node, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // this visitor never fails
		switch node := node.(type) {
		case *ast.Text:
			if entering {
				out = append(out, node.Value(source)...)
			} else if node.SoftLineBreak() {
				out = append(out, ' ')
			}
		case *ast.String: // a curled quote, as an entity
			if entering {
				out = append(out, util.ResolveEntityNames(node.Value)...)
			}
		case *ast.FencedCodeBlock:
			if entering && string(node.Language(source)) != "mermaid" {
				out = append(out, node.Lines().Value(source)...)
			}
		default:
			if node.Type() == ast.TypeBlock {
				out = append(out, ' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(string(out)), " ")
}
