package history_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/history"
)

var samples = []string{"stored.json", "openai.json", "langchain-dict.json", "langchain-constructor.json"}

func sample(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(data)
}

func read(text string) ([]message.SerializedMessage, error) {
	return history.Read(strings.NewReader(text))
}

func TestEveryWayOfSavingGivesTheSameConversation(t *testing.T) {
	call := message.ToolCall{ID: "call_1", Name: "read_station", Args: json.RawMessage(`{"station":9007199254740993}`)}
	want := []message.SerializedMessage{
		{ID: "m1", Type: message.TypeSystem, Content: message.Text("Answer in puns.")},
		{ID: "m2", Type: message.TypeHuman, Content: message.Text("Is it raining in 東京? ☔🌧")},
		{ID: "m3", Type: message.TypeAI, ToolCalls: []message.ToolCall{call}},
		{ID: "m4", Type: message.TypeTool, Content: message.Text("0 mm"), ToolCallID: "call_1"},
		{ID: "m5", Type: message.TypeAI, Content: message.Text("No.\nIt is \"sun-sational\".")},
	}
	for _, name := range samples {
		for layout, text := range layouts(t, sample(t, name)) {
			for encoding, data := range encodings(t, text) {
				got, err := read(data)
				require.NoError(t, err, "%s, %s, %s", name, layout, encoding)
				require.Equal(t, want, got, "%s, %s, %s", name, layout, encoding)
			}
		}
	}
}

func layouts(t *testing.T, array string) map[string]string {
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte(array), "", "\t"))
	shout := strings.NewReplacer(`"user"`, `"User"`, `"assistant"`, `"ASSISTANT"`, `"ai"`, `"AI"`, `"tool"`, `"Tool"`, `"role"`, `"Role"`)
	return map[string]string{
		"array":      array,
		"indented":   indented.String(),
		"lines":      strings.ReplaceAll(strings.Trim(array, "[]\n"), ",\n", "\n\n"),
		"request":    `{"model": "any", "messages": ` + array + `, "stream": true}`,
		"other case": shout.Replace(array),
	}
}

func encodings(t *testing.T, text string) map[string]string {
	all := map[string]string{"plain": text, "BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n")}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			encoded, err := unicode.UTF16(order, mark).NewEncoder().String(all["CRLF"])
			require.NoError(t, err)
			all[fmt.Sprint("UTF-16 ", order, mark)] = encoded
		}
	}
	return all
}

func TestOtherSpellingsOfAMessage(t *testing.T) {
	const (
		photo  = `{"id":"","type":"human","content":[{"type":"text","text":"Hi"},{"type":"image","url":"data:image/png;base64,AA"}]}`
		called = `{"id":"","type":"ai","content":"","tool_calls":[{"id":"c","name":"f","args":{}}]}`
		broken = `{"id":"","type":"ai","content":"","tool_calls":[{"id":"c","name":"f","args":{},"invalid_args":"{a"}]}`
	)
	for text, want := range map[string]string{
		`{"role":"user","content":"Hi","attachments":["data:image/png;base64,AA"],"folded":true}`:                                     photo,
		`{"role":"user","content":[{"type":"text","text":"Hi"},{"type":"image_url","image_url":{"url":"data:image/png;base64,AA"}}]}`: photo,
		`{"type":"human","content":["Hi",{"type":"image","base64":"AA","mime_type":"image/png"}]}`:                                    photo,
		`{"role":"assistant","toolCalls":[{"id":"c","function":{"name":"f","arguments":""}}]}`:                                        called,
		`{"type":"ai","data":{"content":"","additional_kwargs":{"tool_calls":[{"id":"c","function":{"name":"f"}}]}}}`:                 called,
		`{"type":"ai","content":[{"type":"tool_use","id":"c"}],"tool_calls":[{"id":"c","name":"f","args":{}}]}`:                       called,
		`{"type":"ai","content":"","invalid_tool_calls":[{"id":"c","name":"f","args":"{a"}]}`:                                         broken,
		`{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"f","arguments":"{a"}}]}`:                                     broken,

		`{ "r\u006fle" : "user" , "x" : [ {} , [ "]" ] ] , "content" : "a\\\",:}\\" }`:                                   `{"id":"","type":"human","content":"a\\\",:}\\"}`,
		`{"id":9007199254740993,"role":"developer","content":"Hi"}`:                                                      `{"id":"9007199254740993","type":"system","content":"Hi"}`,
		`{"type":"chat","data":{"role":"user","content":"Hi"}}`:                                                          `{"id":"","type":"human","content":"Hi"}`,
		`{"role":"assistant","content":null,"refusal":"No."}`:                                                            `{"id":"","type":"ai","content":"No."}`,
		`{"type":"tool","content":"x","tool_call_id":"c","status":"error"}`:                                              `{"id":"","type":"tool","content":"x","tool_call_id":"c","is_error":true}`,
		`{"type":"AIMessageChunk","content":"x","usage_metadata":{"input_tokens":1,"output_tokens":2,"total_tokens":3}}`: `{"id":"","type":"ai","content":"x","usage":{"prompt_tokens":1,"completion_tokens":2,"total_tokens":3}}`,
	} {
		got, err := read(text)
		require.NoError(t, err, text)
		data, err := json.Marshal(got)
		require.NoError(t, err)
		assert.Equal(t, "["+want+"]", string(data), text)
	}
}

func TestWhatDumpsOfRepliesHold(t *testing.T) {
	const (
		yes     = `{"type":"text","text":"Yes."}`
		thought = `"content":[` + yes + `],"reasoning":"Hm."`
		calls   = `"tool_calls":[{"id":"c","name":"f","args":{}}]`
		called  = `"content":"",` + calls
	)
	for _, c := range [][2]string{
		{`"content":[{"type":"reasoning","reasoning":"Hm."},` + yes + `]`, thought},
		{`"content":[{"type":"reasoning","summary":[{"type":"summary_text","text":"Hm."}]},` + yes + `]`, thought},
		{`"content":[{"type":"thinking","thinking":"Hm.","signature":"x"},{"type":"redacted_thinking","data":"x"},` + yes + `]`, thought},
		{`"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},` + yes + `]`, thought},
		{`"content":[{"type":"reasoning_content","reasoning_content":{"text":"Hm."}},` + yes + `]`, thought},
		{`"content":[` + yes + `],"additional_kwargs":{"reasoning":{"summary":[{"text":"Hm."}]}}`, thought},
		{`"content":[` + yes + `],"parts":[{"type":"step-start"},{"type":"reasoning","reasoning":"Hm."},` + yes + `],"toolInvocations":[]`, thought},
		{`"content_blocks":[{"type":"reasoning","reasoning":"Hm."},` + yes + `]`, thought},
		{`"content":[],"contentBlocks":[` + yes + `],"additional_kwargs":{"reasoning_content":"Hm."}`, thought},
		{`"content":[` + yes + `],"content_blocks":[{"type":"reasoning","reasoning":"Hm."},` + yes + `],"reasoning":"Hm."`, thought},
		{`"content":[{"type":"thinking","thinking":"A."},{"type":"thinking","thinking":"B."}]`, `"content":"","reasoning":"A.\n\nB."`},

		{`"content":[{"type":"function_call","id":"fc_1","call_id":"c"}],` + calls, called},
		{`"content":[{"type":"functionCall","functionCall":{"name":"f"}}],` + calls, called},
		{`"content_blocks":[{"type":"tool_call","id":"c","name":"f"}],` + calls, called},
		{`"content_blocks":[{"type":"tool_call","id":"c","name":"f"}],"content":[{"type":"tool_call","id":"c","name":"f"}]`, called},

		{`"content":"","additional_kwargs":{"refusal":"No."}`, `"content":"No."`},
		{`"content":"Yes.","additional_kwargs":{"refusal":null}`, `"content":"Yes."`},
		{`"content":"Yes.","refusal":"No."`, `"content":[` + yes + `,{"type":"text","text":"No."}]`},
		{`"content":[{"type":"refusal","refusal":"Yes."}]`, `"content":[` + yes + `]`},
		{`"content":"Yes.","experimental_attachments":[{"contentType":"image/png","url":"a.png"}]`, `"content":[` + yes + `,{"type":"image","url":"a.png"}]`},
		{`"content":"","usage_metadata":{"input_token_details":{"cache_read":1}},"usage":null`, `"content":"","usage":{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0,"cached_tokens":1}`},
		{`"content":"","usage":{"reasoning_tokens":2}`, `"content":"","usage":{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0,"reasoning_tokens":2}`},
	} {
		got, err := read(`{"type":"ai","data":{` + c[0] + `}}`)
		require.NoError(t, err, c[0])
		data, err := json.Marshal(got)
		require.NoError(t, err)
		assert.JSONEq(t, `[{"id":"","type":"ai",`+c[1]+`}]`, string(data), c[0])
	}
}

func TestNothingThatWasSaidIsDropped(t *testing.T) {
	for _, fields := range []string{
		`"parts":[{"type":"tool-invocation","toolInvocation":{"toolCallId":"k1"}}]`,
		`"parts":[{"type":"file","mimeType":"image/png","data":"AA"}]`,
		`"toolInvocations":[{"toolCallId":"k1"}]`,
		`"images":["AA"]`,
		`"experimental_attachments":[{"contentType":"application/pdf","url":"a.pdf"}]`,
		`"content_blocks":[{"type":"function_call","call_id":"c"}]`,
	} {
		_, err := read(`{"role":"assistant","content":"Yes.",` + fields + `}`)
		require.Error(t, err, fields)
		assert.Regexp(t, "would be lost|cannot be stored", err.Error())
	}
	_, err := read(`{"role":"user","content":[{"type":"thinking","thinking":"Hm."}]}`)
	assert.ErrorContains(t, err, "only an AI message")
}

func TestStoredFormatOneLosesNothing(t *testing.T) {
	const path = "../../../01-message-types/solution/message/testdata/stored-v1.jsonl"
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var want []message.SerializedMessage
	for line := range bytes.Lines(data) {
		m, err := message.DecodeStored(line)
		require.NoError(t, err)
		want = append(want, m)
	}
	got, err := history.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestAFaultIsNamedWithItsPlace(t *testing.T) {
	const good = `{"role":"user","content":"東京"}`
	for text, want := range map[string]string{
		" \n": "line 1, column 1: the file is empty",
		good + "\n" + `{"role":"robot","content":"x"}`:                  `line 2, column 9, message 2: unknown role or type "robot"`,
		"[" + good + ",\n" + `{"role":"us`:                              "line 2, column 12: the file is cut off",
		`{"role":"us` + "\n" + good:                                     "line 1, column 12: the line is cut off",
		"[" + good + ",]":                                               "line 1, column 32: JSON allows no comma",
		"```json\n" + good:                                              "code fence",
		good + " // a note":                                             "no comments",
		`[{'role': 'user'}]`:                                            "printed Python",
		`{“role”: “user”}`:                                              "straight quotes",
		`{"n": NaN}`:                                                    "no NaN",
		good + "\n\ufeff" + good:                                        "line 2, column 1: a byte order mark",
		good + "\n" + good + " oops":                                    "line 2, column 32: this is not JSON",
		"[" + good + "]\n[" + good + "]":                                "line 2, column 1: the file is ambiguous",
		`{"messages":[]}` + "\n" + good:                                 "line 2, column 1: the file is ambiguous",
		`{"messages":[],"role":"user","content":"x"}`:                   "this object is ambiguous",
		`{"messages":[],"system":"Be brief."}`:                          "would be lost",
		`{"messages":"hi"}`:                                             `column 13: "messages" must be a list`,
		`{"role":"user","type":"ai","content":"x"}`:                     `marked both "ai" and "user"`,
		`{"type":"ai","data":{"type":"human","content":""}}`:            `marked both "ai" and "human"`,
		`{"type":"ai","content":"a","data":{"content":"b"}}`:            "both beside",
		`[{"role":"user","content":"a","Content":"b"}]`:                 `column 41, message 1: the key "Content" is ambiguous`,
		`{"history":[]}`:                                                "found no",
		`[null]`:                                                        "must be an object",
		`[["user","hi"]]`:                                               "must be an object",
		`{"role":"user","text":"hi"}`:                                   `no "content"`,
		`{"role":"user","content":"","parts":["hi"]}`:                   `under "parts"`,
		`{"role":"user","content":42}`:                                  "must be a string or a list",
		`{"role":"user","content":[{"type":"audio"}]}`:                  `"audio" cannot be stored`,
		`{"role":"user","content":[{"type":"image"}]}`:                  "needs a URL",
		`{"role":"tool","content":"x"}`:                                 `needs a "tool_call_id"`,
		`{"role":"user","content":"x","tool_call_id":"c"}`:              "ambiguous",
		`{"role":"user","tool_calls":[{"name":"f"}]}`:                   "only an AI message",
		`{"role":"assistant","tool_calls":[{"id":"c"}]}`:                `needs a "name"`,
		`{"role":"assistant","function_call":{"name":"f"}}`:             "old form",
		`{"role":"assistant","content":[{"type":"tool_use","id":"c"}]}`: "would be lost",

		good + "\n\"caf\xe9 au lait\"":  "line 2, column 5: this character is cut off, or is not UTF-8",
		"\ufeff\"\xe6\x9d":              "column 2: this character is cut off",
		"\xff\xfe[\x00]":                "column 2: this is not JSON",
		"\xff\xfe\x00\x00[\x00\x00\x00": "not JSON",
		"\x1f\x8b\x08":                  "not UTF-8",
	} {
		got, err := read(text)
		assert.ErrorContains(t, err, want, text)
		assert.Nil(t, got)
	}
}

func TestAnArrayCutOffAnywhereIsRefused(t *testing.T) {
	text := strings.TrimSpace(sample(t, "openai.json"))
	for end := 1; end < len(text); end++ {
		_, err := read(text[:end])
		require.ErrorContains(t, err, "cut off", "after %d bytes", end)
	}
}

// spaces never ends, so a reader that wants it all never returns.
type spaces struct{}

var block = bytes.Repeat([]byte(" "), 1<<16)

func (spaces) Read(p []byte) (int, error) { return copy(p, block), nil }

func TestTooMuchIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.json")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, history.MaxBytes+1))
	_, err := history.ReadFile(path)
	assert.ErrorIs(t, err, history.ErrTooLarge)
	assert.ErrorContains(t, err, "big.json")

	_, err = history.Read(spaces{})
	assert.ErrorIs(t, err, history.ErrTooLarge)
}

// FuzzRead checks that a refusal has a place, and that whatever is accepted is
// a valid stored history that reads back as itself.
func FuzzRead(f *testing.F) {
	for _, name := range samples {
		f.Add(sample(f, name))
	}
	f.Add("\xff\xfe[\x00]\x00")
	f.Add(`{"messages":[{"role":"user","content":["a"],"attachments":["b"]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		messages, err := read(text)
		if err != nil {
			var fault *history.Error
			require.ErrorAs(t, err, &fault)
			require.Positive(t, fault.Line)
			return
		}
		for _, m := range messages {
			data, err := json.Marshal(m)
			require.NoError(t, err)
			_, err = message.DecodeStored(data)
			require.NoError(t, err)
		}
		saved, err := json.Marshal(messages)
		require.NoError(t, err)
		again, err := read(string(saved))
		require.NoError(t, err)
		resaved, err := json.Marshal(again)
		require.NoError(t, err)
		require.Equal(t, string(saved), string(resaved))
	})
}

func BenchmarkRead(b *testing.B) {
	line := `{"id":"m1","role":"user","content":"` + strings.Repeat("rain ", 40) + `"}` + "\n"
	for _, n := range []int{1_000, 10_000, 100_000} {
		text := strings.Repeat(line, n)
		b.Run(fmt.Sprint(n, " messages"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := read(text)
				require.NoError(b, err)
			}
		})
	}
}
