package message_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/shared/exercisetest"
)

// captioned returns some text and an image, as parts and as their JSON.
func captioned(x *exercisetest.T) ([]message.Part, string) {
	caption, url := "Is this "+x.Word()+"?", "https://example.com/"+x.City()+".png"
	parts := []message.Part{{Type: message.PartText, Text: caption}, {Type: message.PartImage, URL: url}}
	return parts, fmt.Sprintf(`[{"type":"text","text":%q},{"type":"image","url":%q}]`, caption, url)
}

func TestExercise2_WritesTextAsAString(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Other programs read what you store. They expect a JSON string here, whatever the text is, and even if there is none.")
	for _, text := range []string{"Rain in " + x.City(), "", "She said \"hi\"\nin 東京 \\o/", "a bell \a and a NUL \x00"} {
		x.Given("Content{Text: %q}", text)
		require.Equal(x, asJSON(x, text), asJSON(x, message.Text(text)), "MarshalJSON did not write the text as a JSON string.")
	}
	x.Given("Content{Text: \"hi\", Parts: []Part{}}")
	require.Equal(x, `"hi"`, asJSON(x, message.Content{Text: "hi", Parts: []message.Part{}}), "An empty list of parts hid the text.")
}

func TestExercise2_WritesPartsAsAList(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A string has no room for an image, so the picture would be lost.")
	parts, want := captioned(x)
	x.Given("Content with two parts: the text %q and an image", parts[0].Text)
	require.Equal(x, want, asJSON(x, message.Content{Parts: parts}), "MarshalJSON did not write the parts as a list.")
	x.Given("Content with one part: the text %q", parts[0].Text)
	require.Equal(x, asJSON(x, parts[:1]), asJSON(x, message.Content{Parts: parts[:1]}), "One part is still a list.")
}

func TestExercise2_ReadsEitherShape(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Both shapes turn up in one conversation, and a reply that only calls tools often has null.")
	parts, list := captioned(x)
	city := x.City()
	for _, c := range []struct {
		data string
		want message.Content
	}{
		{`"Fog in ` + city + `"`, message.Text("Fog in " + city)},
		{`"[not a list] \"quoted\"\n\u6771"`, message.Text("[not a list] \"quoted\"\n東")},
		{list, message.Content{Parts: parts}},
		{`[{"type":"text","text":""}]`, message.Content{Parts: []message.Part{{Type: message.PartText}}}},
		{`""`, message.Content{}},
		{`null`, message.Content{}},
	} {
		x.Given("the JSON  %s", c.data)
		var got message.Content
		require.NoError(x, json.Unmarshal([]byte(c.data), &got), "UnmarshalJSON refused content that is allowed.")
		requireContent(x, c.want, got, "UnmarshalJSON read something else.")
	}
}

func TestExercise2_KeepsNothingOfTheOldContent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A loop often decodes every message into the same variable. What is left over from one message would show up in the next.")
	_, list := captioned(x)
	image := `[{"type":"image","url":"https://example.com/b.png"}]`
	for _, pair := range [][2]string{{list, `"plain"`}, {`"plain"`, list}, {list, image}, {`"plain"`, `null`}} {
		x.Given("decoded first   %s\nthen, into the same variable\n                %s", pair[0], pair[1])
		var reused, fresh message.Content
		for _, data := range pair {
			require.NoError(x, json.Unmarshal([]byte(data), &reused), "UnmarshalJSON refused content that is allowed.")
		}
		require.NoError(x, json.Unmarshal([]byte(pair[1]), &fresh), "UnmarshalJSON refused content that is allowed.")
		requireContent(x, fresh, reused, "Some of the first content is still there.")
	}
}

func TestExercise2_RefusesAnythingElse(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Reading it as empty would lose what someone said, and nobody would be told.")
	for _, data := range []string{
		`42`, `true`, `{"text":"hi"}`, `["hi"]`, `[{"text":"no type"}]`, `[{"type":"text","text":42}]`,
		`[{"type":"` + x.Word() + `","url":"https://example.com/a"}]`,
		`[{"type":"text","text":"hi"},{"type":"image"}]`,
	} {
		x.Given("the JSON  %s", data)
		err := json.Unmarshal([]byte(data), new(message.Content))
		x.Solved(err)
		require.Error(x, err, "UnmarshalJSON accepted something that is not content.")
	}
}

// requireContent does not mind whether no parts is a nil list or an empty one.
func requireContent(x *exercisetest.T, want, got message.Content, sentence string) {
	for _, c := range []*message.Content{&want, &got} {
		if len(c.Parts) == 0 {
			c.Parts = nil
		}
	}
	require.Equal(x, want, got, sentence)
}
