package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"

	openai "github.com/sashabaranov/go-openai"
)

// zeroTemperature stands for 0 until the transport puts the real one in.
const zeroTemperature = math.SmallestNonzeroFloat32

// maxReplyBytes is the most that one reply from a model may take.
const maxReplyBytes = 32 << 20

// transport sits under go-openai, which leaves zero values out of a request.
// Two of them matter: a message without "content" is refused, and a request
// without "temperature" gets the server's default and not 0.
type transport struct{ next openai.HTTPDoer }

func (t transport) Do(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		body, err := restoreZeros(request.Body)
		if err != nil {
			return nil, fmt.Errorf("reading the request to the model: %w", err)
		}
		request = request.Clone(request.Context())
		request.ContentLength = int64(len(body))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	response, err := t.next.Do(request)
	if err != nil {
		return nil, err
	}
	response.Body = &limitedBody{ReadCloser: response.Body, left: maxReplyBytes}
	return response, nil
}

func restoreZeros(body io.Reader) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(body).Decode(&fields); err != nil {
		return nil, err
	}
	var messages []map[string]json.RawMessage
	if err := json.Unmarshal(fields["messages"], &messages); err != nil {
		return nil, err
	}
	for _, m := range messages {
		if m["content"] == nil {
			m["content"] = json.RawMessage(`""`) // not null, which some servers refuse even beside calls
		}
	}
	if string(fields["temperature"]) == "1e-45" {
		fields["temperature"] = json.RawMessage("0")
	}
	var err error
	if fields["messages"], err = json.Marshal(messages); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

// ErrReplyTooLarge means that a server went on sending past the limit.
var ErrReplyTooLarge = fmt.Errorf("the model's reply is over the limit of %d MiB: check that the URL is a model server's", maxReplyBytes>>20)

type limitedBody struct {
	io.ReadCloser
	left int
}

func (b *limitedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.left -= n; b.left < 0 {
		return 0, ErrReplyTooLarge
	}
	return n, err
}
