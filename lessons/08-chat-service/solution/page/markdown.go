package page

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// longestMarkdown bounds the work that one reply can cause. Some patterns take
// time that grows with the square of their length.
const longestMarkdown = 32 << 10

// The parsers are goldmark's own, less the two for raw HTML. So a tag is text.
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), readsHTML)...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), readsHTML)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(extension.Strikethrough, extension.Linkify,
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithRendererOptions(markup.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(links{}, 1))),
)

func readsHTML(p util.PrioritizedValue) bool {
	return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
}

// Markdown renders a model's text as HTML that is safe to put in the page. Tags
// stay text. A link must be http, https or mailto. An image becomes a link: to
// load it would send its URL, and whatever a model had put there, to a stranger.
func Markdown(text string) string {
	var out strings.Builder
	if len(text) > longestMarkdown || markdown.Convert([]byte(text), &out) != nil {
		return `<p class="plain">` + html.EscapeString(text) + "</p>\n"
	}
	return out.String()
}

// links renders every node that has a URL.
type links struct{}

func (links) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink} {
		r.Register(kind, renderLink)
	}
}

func renderLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	var target, label string
	switch node := node.(type) {
	case *ast.Link:
		target = string(util.URLEscape(node.Destination, true))
	case *ast.Image:
		target = string(util.URLEscape(node.Destination, true))
	case *ast.AutoLink:
		target, label = string(node.URL(source)), string(node.Label(source))
		if node.AutoLinkType == ast.AutoLinkEmail {
			target = "mailto:" + target
		}
	}
	if label == "" && !node.HasChildren() {
		label = target
	}
	u, err := url.Parse(target)
	safe := err == nil && (u.Scheme == "mailto" || u.Host != "" && (u.Scheme == "http" || u.Scheme == "https"))
	switch {
	case entering && safe:
		fmt.Fprintf(w, `<a href="%s" target="_blank" rel="noopener noreferrer">%s`, html.EscapeString(target), html.EscapeString(label))
	case entering:
		fmt.Fprint(w, html.EscapeString(label))
	case safe:
		fmt.Fprint(w, "</a>")
	}
	return ast.WalkContinue, nil
}
