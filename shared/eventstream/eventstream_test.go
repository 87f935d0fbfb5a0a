package eventstream_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/shared/eventstream"
)

func ExampleFields() {
	body := strings.NewReader("event: token\r\ndata: Sunny\r\n\r\ndata: Ra")
	for field, err := range eventstream.Fields(body) {
		fmt.Printf("%q %q %v\n", field.Name, field.Value, err)
	}
	// Output:
	// "event" "token" <nil>
	// "data" "Sunny" <nil>
	// "" "" <nil>
	// "data" "Ra" unexpected EOF
}

func TestLinesAreTheSameHoweverTheyArrive(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	body := "\uFEFFa\r\n\r\nb\r\rc\n\n\uFEFFd\n" + long + "\r"
	for _, r := range []io.Reader{strings.NewReader(body), iotest.OneByteReader(strings.NewReader(body))} {
		var lines []string
		for field, err := range eventstream.Fields(r) {
			assert.NoError(t, err)
			lines = append(lines, field.Line)
		}
		assert.Equal(t, []string{"a", "", "b", "", "c", "", "\uFEFFd", long}, lines)
	}
}
