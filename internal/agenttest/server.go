package agenttest

import (
	"fmt"
	"net/http"

	"example.com/agent-workbook/shared/mock"
)

// An exchange is one request, whose reply is held until the test gives it.
type exchange struct {
	request mock.Request
	problem string // why the request never reached the model
	reply   chan mock.Reply
	closed  <-chan struct{}
}

// A server is the mock as one run of the program meets it.
type server struct {
	key, dialect string
	exchanges    chan *exchange
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e := &exchange{reply: make(chan mock.Reply, 1), closed: r.Context().Done()}
	switch {
	case r.Method == http.MethodConnect || r.URL.IsAbs():
		e.problem = wrongHostAdvice(r.Host)
	case r.URL.Path != "/v1/chat/completions":
		e.problem = fmt.Sprintf("Your program asked the server for %s, and not for /v1/chat/completions. "+
			"Use OPENAI_BASE_URL as it is, and call CreateChatCompletion.", r.URL.Path)
	case r.Header.Get("Authorization") != "Bearer "+s.key:
		e.problem = "The request did not carry the key from OPENAI_API_KEY. Pass it to openai.DefaultConfig."
	default:
		s.chat(w, r, e)
		return
	}
	s.announce(e)
	http.Error(w, e.problem, http.StatusForbidden)
}

func (s *server) chat(w http.ResponseWriter, r *http.Request, e *exchange) {
	model := mock.New(mock.Options{Dialect: s.dialect, Respond: func(request mock.Request) mock.Reply {
		e.request = request
		s.announce(e)
		select {
		case reply := <-e.reply:
			return reply
		case <-e.closed:
			return mock.Reply{Hang: true}
		}
	}})
	model.ServeHTTP(w, r)
	// A short refusal is sent when this handler returns, so the test hears of it first.
	if request := model.Requests()[0]; request.Refusal != "" {
		e.request = request
		s.announce(e)
	}
}

func (s *server) announce(e *exchange) {
	select {
	case s.exchanges <- e:
	case <-e.closed:
	}
}

func wrongHostAdvice(host string) string {
	return fmt.Sprintf("Your program tried to reach %s, and the test stopped it. "+
		"Set the config's BaseURL to the value of OPENAI_BASE_URL before you make the client.", host)
}
