package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"time"

	"example.com/agent-workbook/shared/mock"
)

const wordTime = 200 * time.Millisecond

// A model answers the program's requests.
type model struct {
	http.Handler
	name, key string
}

func chooseModel(o options, t terminal) (model, error) {
	if o.live {
		return liveModel()
	}
	opts := mock.Options{Forget: true, Respond: func(request mock.Request) mock.Reply {
		reply := standIn{stubborn: o.stubborn}.reply(request)
		if words := len(strings.Fields(reply.Content)); o.slow && words > 0 && !request.Stream {
			silence := time.Duration(words) * wordTime
			reply.DelayMS = int(silence.Milliseconds())
			t.note("nothing arrives for %s, while the model writes %d words", silence, words)
		}
		return reply
	}}
	if o.slow {
		opts.TokenDelay = wordTime
	}
	return model{mock.New(opts), "mock", "no-key-needed"}, nil
}

// liveModel passes each request on to a real server.
func liveModel() (model, error) {
	setting := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	m := model{name: setting("OPENAI_MODEL"), key: setting("OPENAI_API_KEY")}
	base, err := url.Parse(setting("OPENAI_BASE_URL"))
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "":
		return m, errors.New("-live needs OPENAI_BASE_URL: set it to your server's address, such as http://localhost:11434/v1")
	case m.key == "":
		return m, errors.New("-live needs OPENAI_API_KEY: set it to your provider's key, or to any text for a server that needs none")
	case m.name == "":
		return m, errors.New("-live needs OPENAI_MODEL: set it to the name of a model that your provider offers")
	}
	m.Handler = http.StripPrefix("/v1", &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(base)
			r.Out.Close = true                  // llama.cpp drops a connection after a stream, without saying so
			r.Out.Header.Del("Accept-Encoding") // the reply then arrives here as text
		},
		ModifyResponse: m.hideKey,
		ErrorLog:       log.New(io.Discard, "", 0), // the program reports a broken stream itself
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			refuse(w, http.StatusBadGateway, fmt.Sprintf("Nothing answered at %s. Check OPENAI_BASE_URL, and that the server is running (%v).", base.Host, err))
		},
	})
	return m, nil
}

// hideKey takes the key out of a refusal, which the program is about to print.
func (m model) hideKey(response *http.Response) error {
	const shortestRealKey = 12 // a shorter one, such as "ollama", may be an ordinary word
	if response.StatusCode < http.StatusBadRequest || len(m.key) < shortestRealKey {
		return nil
	}
	original := response.Body
	defer original.Close()
	body, err := io.ReadAll(io.LimitReader(original, 1<<20))
	response.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(m.key), []byte("[redacted]"))))
	response.Header.Del("Content-Length")
	return err
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]map[string]string{"error": {"message": message}}) // the program may have left
}
