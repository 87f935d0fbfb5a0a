package wire

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// endless is a server whose reply never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func (e endless) Do(*http.Request) (*http.Response, error) {
	return &http.Response{Body: io.NopCloser(e)}, nil
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	response, err := transport{endless{}}.Do(&http.Request{})
	require.NoError(t, err)
	defer response.Body.Close()
	n, err := io.Copy(io.Discard, response.Body)
	assert.ErrorIs(t, err, ErrReplyTooLarge)
	assert.EqualValues(t, 32<<20, n)
}
