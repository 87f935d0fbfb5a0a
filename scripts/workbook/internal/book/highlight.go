package book

import (
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// The course's few languages have their rules here. Importing chroma's own 280
// lexers would add 11 ms to the start of every command of the tool.
var lexers = map[string]chroma.Lexer{
	"go": lexer(slashComment, `break case chan const continue default defer else fallthrough for func go goto if import interface map package range return select struct switch type var`,
		rule("`[^`]*`", chroma.String), rule(`\b(?:nil|true|false|iota)\b`, chroma.Number), call),
	"js": lexer(slashComment, `async await break case catch class const continue else export finally for function if import let new of return switch throw try while`,
		rule("`[^`]*`", chroma.String), call),
	"json":    lexer(rule(`"(?:\\.|[^"\\\n])*"(?=\s*:)`, chroma.NameFunction), `true false null`),
	"python":  lexer(hashComment, `and as async await class def elif else for from if import in is lambda not or return with yield`, call),
	"sh":      lineLexer(hashComment, rule(`"[^"]*"|'[^']*'`, chroma.String), rule(`[^"'#]+|.`, chroma.Text)),
	"sql":     lexer(rule(`--.*`, chroma.Comment), `AND BY CONFLICT CREATE DELETE DESC DO FROM INSERT INTO KEY LIMIT NOT NULL ON OR ORDER PRIMARY RETURNING SELECT SET TABLE UPDATE VALUES WHERE`),
	"diff":    lineLexer(rule(`^\+.*`, chroma.GenericInserted), rule(`^-.*`, chroma.GenericDeleted)),
	"console": lineLexer(chroma.Rule{Pattern: `^(\$ )(.*)`, Type: chroma.ByGroups(chroma.GenericPrompt, chroma.GenericStrong)}),
}

var (
	slashComment = rule(`//.*|/\*[\s\S]*?\*/`, chroma.Comment)
	hashComment  = rule(`(?<!\S)#.*`, chroma.Comment)
	call         = rule(`[A-Za-z_]\w*(?=\()`, chroma.NameFunction)
)

// classes are those that book.css colours.
var classes = map[chroma.TokenType]string{
	chroma.Comment: "c", chroma.Keyword: "k", chroma.String: "s", chroma.Number: "n", chroma.NameFunction: "f",
	chroma.GenericPrompt: "prompt", chroma.GenericStrong: "command", chroma.GenericInserted: "added", chroma.GenericDeleted: "removed",
}

func rule(pattern string, kind chroma.TokenType) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: kind}
}

// lexer is for a language with keywords, quotes and numbers. Its first rule outranks them.
func lexer(first chroma.Rule, keywords string, more ...chroma.Rule) chroma.Lexer {
	rules := append([]chroma.Rule{first, rule(`(?:`+strings.ReplaceAll(keywords, " ", "|")+`)\b`, chroma.Keyword)}, more...)
	return lineLexer(append(rules,
		rule(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`, chroma.String),
		rule(`\d[\w.]*`, chroma.Number),
		rule(`\w+|\s+|.`, chroma.Text),
	)...)
}

// lineLexer leaves the rest of a line plain where none of its rules matches.
func lineLexer(rules ...chroma.Rule) chroma.Lexer {
	return chroma.MustNewLexer(&chroma.Config{}, func() chroma.Rules {
		return chroma.Rules{"root": append(rules, rule(`.+|\n`, chroma.Text))}
	})
}

// highlight returns each line of code as HTML. All of the code is escaped.
func highlight(language, code string) []string {
	code = strings.TrimSuffix(strings.ToValidUTF8(code, "\uFFFD"), "\n")
	tokens := []chroma.Token{{Type: chroma.Text, Value: code}}
	if lexer, ok := lexers[language]; ok {
		if lexed, err := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: "root"}, code); err == nil {
			tokens = lexed
		}
	}
	var out strings.Builder
	for _, token := range tokens {
		markup := template.HTMLEscapeString(token.Value)
		if class, ok := classes[token.Type]; ok {
			open := `<span class="` + class + `">`
			markup = open + strings.ReplaceAll(markup, "\n", "</span>\n"+open) + "</span>"
		}
		out.WriteString(markup)
	}
	return strings.Split(out.String(), "\n")
}
