package mocktest_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/shared/mock"
	"example.com/agent-workbook/shared/mock/mocktest"
)

// spy is a test whose failures can be read.
type spy struct {
	failed  bool
	said    string
	cleanup func()
}

func (s *spy) Helper()                           {}
func (s *spy) Cleanup(f func())                  { s.cleanup = f }
func (s *spy) Failed() bool                      { return s.failed }
func (s *spy) Errorf(format string, args ...any) { s.said += fmt.Sprintf(format, args...) }
func (s *spy) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func TestNew(t *testing.T) {
	two := []mock.Reply{{Content: "a"}, {Content: "b"}}
	for name, c := range map[string]struct {
		opts         mock.Options
		failed, leak bool
		want         string
	}{
		"as scripted":            {opts: mock.Options{Script: two[:1]}},
		"leftover":               {opts: mock.Options{Script: two}, want: "not called often enough"},
		"leftover allowed":       {opts: mock.Options{Script: two, AllowLeftovers: true}},
		"leftover after failure": {opts: mock.Options{Script: two}, failed: true},
		"mismatch after failure": {opts: mock.Options{Script: two[:0]}, failed: true, want: "once too often"},
		"open body":              {leak: true, want: "bodies left open: 1"},
	} {
		// The bubble fails if an open body's goroutine outlives the test.
		synctest.Test(t, func(t *testing.T) {
			s := &spy{failed: c.failed}
			body := ask(t, mocktest.New(s, c.opts))
			if !c.leak {
				require.NoError(t, body.Close())
			}
			s.cleanup()
			assert.Contains(t, s.said, c.want, name)
			assert.Equal(t, c.want == "", s.said == "", "%s: %s", name, s.said)
		})
	}
}

func ask(t *testing.T, model *mock.Model) io.Closer {
	request := strings.NewReader(`{"model":"m","messages":[{"role":"user","content":"hi"}]}`)
	resp, err := model.HTTPClient().Post(mock.BaseURL+"/chat/completions", "application/json", request)
	require.NoError(t, err)
	return resp.Body
}

func TestServerChecksItsScript(t *testing.T) {
	s := &spy{}
	mocktest.Server(s, mock.Options{Script: []mock.Reply{{Content: "a"}}})
	s.cleanup()
	assert.Contains(t, s.said, "not called often enough")
}

func TestBadOptionsStopTheTest(t *testing.T) {
	assert.Panics(t, func() { mocktest.New(&spy{}, mock.Options{Dialect: "x"}) })
	assert.Panics(t, func() { mocktest.Server(&spy{}, mock.Options{Dialect: "x"}) })
}
