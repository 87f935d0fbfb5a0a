package rig

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"example.com/agent-workbook/shared/mock"
)

// Key is the API key that Env sets. No output may hold it.
const Key = "sk-rig-0123456789abcdefghij"

// Model is the mock on a port, with gates at which a test can hold a request.
type Model struct {
	*mock.Model
	// Env points a program that has -live at this model.
	Env []string

	mu    sync.Mutex
	gates []*Gate
}

// NewModel starts a model, which stops when the test ends.
func NewModel(t T, opts mock.Options) *Model {
	m := &Model{Model: mock.New(opts)}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.Env = []string{"OPENAI_BASE_URL=" + server.URL + "/v1", "OPENAI_API_KEY=" + Key, "OPENAI_MODEL=forecaster"}
	return m
}

// Gate holds one request before the mock sees it.
type Gate struct {
	Arrived chan struct{} // closed when the request has come
	Left    chan struct{} // closed if its client gives up while it is held
	Open    func()        // lets it through

	text   string
	opened chan struct{}
}

// Hold returns a gate for the next request whose body holds text.
func (m *Model) Hold(text string) *Gate {
	g := &Gate{Arrived: make(chan struct{}), Left: make(chan struct{}), text: text, opened: make(chan struct{})}
	g.Open = sync.OnceFunc(func() { close(g.opened) })
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gates = append(m.gates, g)
	return g
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	if g := m.takeGate(body); g != nil {
		close(g.Arrived)
		select {
		case <-g.opened:
		case <-r.Context().Done():
			close(g.Left)
			return
		}
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	m.ServeHTTP(w, r)
}

func (m *Model) takeGate(body []byte) *Gate {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, g := range m.gates {
		if bytes.Contains(body, []byte(g.text)) {
			m.gates = slices.Delete(m.gates, i, i+1)
			return g
		}
	}
	return nil
}
