// Package agenttest tests a learner's program as a process. A test plays both
// the user and the model, one move at a time:
//
//	p := agenttest.NewDesk(x).Start()
//	p.Say("Hello")
//	p.Request(agenttest.User("Hello"))
//	p.Reply(mock.Reply{Content: "Hi"})
//	p.Prints("Hi")
//	p.Exits(0)
//
// A failure replays every move so far.
//
// Role: test support.
package agenttest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"testing"
)

// hostVariable holds the mock's address, in a process that is to be the program.
const hostVariable = "WORKBOOK_PROGRAM_HOST"

// wrongHost starts the line that a program prints when it is kept off the network.
const wrongHost = "The test stopped a request to "

// Main is the whole of a TestMain. The test binary holds the learner's main
// already, so [Desk.Start] runs that binary again. A second build would be
// slower, and would not see a file that go test -overlay has swapped.
func Main(m *testing.M, main func()) {
	if host := os.Getenv(hostVariable); host != "" {
		confineTo(host)
		main()
		os.Exit(0)
	}
	// A shell's background job ignores Ctrl-C, and the program would inherit that.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	os.Exit(m.Run())
}

// confineTo ends the program before it connects to any other host.
func confineTo(host string) {
	http.DefaultTransport.(*http.Transport).Proxy = func(r *http.Request) (*url.URL, error) {
		if r.URL.Host != host {
			fmt.Fprintln(os.Stderr, wrongHost+r.URL.Host)
			os.Exit(1)
		}
		return nil, nil
	}
}

// SkipUntilBegun skips a project's test while main is empty in source, the text
// of main.go. It never skips for the workbook tool, which sets WORKBOOK_CHECK.
func SkipUntilBegun(t testing.TB, id, source string) {
	t.Helper()
	if os.Getenv("WORKBOOK_CHECK") != "1" && hasEmptyMain(source) {
		t.Skipf("project %s is optional: to begin, read ../project.md and write main", id)
	}
}

func hasEmptyMain(source string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == "main" {
			return len(fn.Body.List) == 0
		}
	}
	return false
}
