package agenttest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

func TestMain(m *testing.M) { Main(m, misbehave) }

// misbehave is a learner's program, with the fault that its argument names.
func misbehave() {
	key, address, model := os.Getenv("OPENAI_API_KEY"), os.Getenv("OPENAI_BASE_URL"), os.Getenv("OPENAI_MODEL")
	client := &http.Client{}
	fault := os.Args[1]
	switch fault {
	case "nothing":
		return
	case "floods":
		for {
			fmt.Print(strings.Repeat("> ", 1000))
		}
	case "reads everything":
		_, _ = io.ReadAll(os.Stdin)
	case "panics":
		panic("oh dear")
	case "another server":
		address = os.Args[2]
	case "own transport":
		address = os.Args[2]
		proxy, _ := url.Parse(os.Getenv("HTTP_PROXY")) // as Go would for any host but loopback
		client.Transport = &http.Transport{Proxy: http.ProxyURL(proxy)}
	case "wrong path":
		address += "/chat/completions"
	case "no key":
		key = ""
	case "no model":
		model = ""
	}
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = address, client
	message := openai.ChatCompletionMessage{Role: "user", Content: "Hello"}
	if fault != "never reads" {
		message.Content, _ = bufio.NewReader(os.Stdin).ReadString('\n')
	}
	if fault == "no role" {
		message.Role = ""
	}
	for again := true; again; again = fault == "asks for ever" {
		request := openai.ChatCompletionRequest{Model: model, Messages: []openai.ChatCompletionMessage{message}}
		_, _ = openai.NewClientWithConfig(config).CreateChatCompletion(context.Background(), request)
	}
}

// A recorder keeps a failure, and does not fail the test.
type recorder struct {
	testing.TB
	text strings.Builder
}

func (r *recorder) Output() io.Writer { return &r.text }
func (r *recorder) Fail()             {}
func (r *recorder) FailNow()          { runtime.Goexit() }

func failureOf(t *testing.T, args ...string) string {
	r := &recorder{TB: t}
	done := make(chan struct{})
	go func() {
		defer close(done)
		p := NewDesk(exercisetest.Begin(r)).Start(args...)
		p.Type("Rain?")
		p.Request(User("Rain?"))
		p.Reply(mock.Reply{Content: "Yes."})
		p.Exits(0)
	}()
	<-done
	return strings.Join(strings.Fields(r.text.String()), " ")
}

func TestEachFaultIsExplained(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request got through") }))
	defer other.Close()
	stopped := "tried to reach " + other.Listener.Addr().String() + ", and the test stopped it"
	for fault, want := range map[string]string{
		"nothing":        "should send request 1, but it ended without sending or printing anything",
		"floods":         "prints without end",
		"panics":         "it panicked",
		"another server": stopped,
		"own transport":  stopped,
		"wrong path":     "Use OPENAI_BASE_URL as it is",
		"no key":         "did not carry the key from OPENAI_API_KEY",
		"no model":       "Model is not the value of OPENAI_MODEL",
		"no role":        "The server refused request 1",
		"never reads":    `want user: "Rain?" got user: "Hello"`,
		"asks for ever":  "should have ended, but it sent request 2",
	} {
		t.Run(fault, func(t *testing.T) {
			got := failureOf(t, fault, other.URL)
			assert.Contains(t, got, want)
			assert.Contains(t, got, `you type "Rain?"`)
		})
	}
	assert.Empty(t, failureOf(t, "none"))
}

func TestAStuckProgramIsStopped(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 50 * time.Millisecond
	assert.Contains(t, failureOf(t, "reads everything"), "should send request 1, but after 50ms it was still")
}

func TestPlaceIsTheLearnersInnermostLine(t *testing.T) {
	stacks := "goroutine 1:\nio.ReadAll()\n\t/go/src/io/io.go:7 +0x1\n" +
		"example.com/course/lessons/00-first-agent/agent.read(...)\n\t/home/a b/lessons/00-first-agent/agent/main.go:31 +0x2\n" +
		"example.com/course/lessons/00-first-agent/agent.main()\n\t/home/a b/lessons/00-first-agent/agent/main.go:12 +0x3\n"
	assert.Equal(t, " at main.go:31", place(stacks))
}

func TestOnlyAnEmptyMainIsNotBegun(t *testing.T) {
	for source, want := range map[string]bool{
		"package main\nfunc main() {\n\t// TODO\n}\n":             true,
		"\ufeffpackage main\r\n\r\nfunc main() {}\r\n":            true,
		"package main\n// TODO\nfunc main() { println() }\n":      false,
		"package main\ntype t int\nfunc (t) main() {}\n// TODO\n": false,
	} {
		assert.Equal(t, want, hasEmptyMain(source), source)
	}
}
