package convert_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
	"example.com/agent-workbook/lessons/02-conversions/solution/convert"
	"example.com/agent-workbook/shared/exercisetest"
)

func textPart(text string) message.Part         { return message.Part{Type: message.PartText, Text: text} }
func imagePart(url string) message.Part         { return message.Part{Type: message.PartImage, URL: url} }
func parts(all ...message.Part) message.Content { return message.Content{Parts: all} }

func twoImages(x *exercisetest.T) (first, second string) {
	names := x.Words(2)
	return "https://example.com/" + names[0], "https://example.com/" + names[1]
}

func TestExercise5_JoinsTextAndImages(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The model sees only what is in the content. Some servers refuse an empty text part, and some take no list at all.")
	question := "Is this " + x.Word() + "?"
	a, b := twoImages(x)
	for _, c := range []struct {
		text        string
		attachments []string
		want        message.Content
	}{
		{question, []string{a, b}, parts(textPart(question), imagePart(a), imagePart(b))},
		{"", []string{b}, parts(imagePart(b))},
		{question, nil, message.Text(question)},
		{question, []string{}, message.Text(question)},
	} {
		x.Given("text         %q\nattachments  %q", c.text, c.attachments)
		require.Equal(x, lines(x, c.want), lines(x, convert.JoinContent(c.text, c.attachments)), "JoinContent made other content.")
	}
}

func TestExercise5_SplitsAnyContent(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Not all content was made by JoinContent. A history from elsewhere may mix text and images in any order.")
	word := x.Word()
	a, b := twoImages(x)
	for _, c := range []struct {
		content     message.Content
		text        string
		attachments []string
	}{
		{parts(textPart(word), imagePart(a)), word, []string{a}},
		{parts(imagePart(b), textPart("This"), imagePart(a), textPart("or "+word+"?")), "This\nor " + word + "?", []string{b, a}},
		{message.Text(word), word, nil},
	} {
		x.Given("content  %s", lines(x, c.content))
		text, attachments := convert.SplitContent(c.content)
		require.Equal(x, c.text, text, "SplitContent returned other text.")
		require.Equal(x, c.attachments, append([]string(nil), attachments...), "SplitContent returned other attachments.")
	}
}

func TestExercise5_AttachmentsSurviveStorage(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("If only this test fails, look at page.go. It must call JoinContent and SplitContent, and show a picture that has no words.")
	urls := rapid.StringMatching(`(https://example\.com/|data:image/png;base64,)[a-z]{1,4}`)
	checkRoundTrip(x, rapid.Custom(func(t *rapid.T) message.ChatMessage {
		return message.ChatMessage{
			ID: ids.Draw(t, "id"), Role: roles.Draw(t, "role"),
			Content:     rapid.OneOf(rapid.Just(""), texts).Draw(t, "text"),
			Attachments: rapid.SliceOfN(urls, 1, 3).Draw(t, "attachments"),
		}
	}), "A page with attachments changed on its way to storage and back.")
}
