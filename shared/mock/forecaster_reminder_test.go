package mock_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/agent-workbook/shared/mock"
)

// afterBadReply is a chat whose answer about Oslo was replaced by reply.
func afterBadReply(t *testing.T, native bool, reply string) *chat {
	c := newChat(locationTool, weatherTool)
	c.say(t, "Weather in Oslo?")
	c.Messages[len(c.Messages)-1].Content = reply
	if native {
		c.ResponseFormat, c.ResponseSchema = "json_schema", []byte(answerSchema)
	} else {
		c.Tools, c.ToolChoice = append(c.Tools, answerTool), "required"
	}
	return c
}

func TestForecaster_AReminderIsNoNewQuestion(t *testing.T) {
	reminders := []string{
		answerSchema,
		"Error: the weather in Lima is missing. Reply with only a JSON object that fits this schema: " + answerSchema,
		fmt.Sprintf("Are you sure? Try %q again.", answerSchema),
		"Nein:\n" + strings.NewReplacer(",", ",\n  ", ":", ": ").Replace(answerSchema),
	}
	// The last reply fits the schema, and so stands for one that a program's own rule refused.
	for _, reply := range []string{"Sunny.", "", `{"weather_conditions":"sunny"}`, `{"punny_response":""}`} {
		for _, reminder := range reminders {
			for _, native := range []bool{true, false} {
				c := afterBadReply(t, native, reply)
				c.Messages = append(c.Messages, mock.Message{Role: "user", Content: reminder}, mock.Message{Role: "assistant", Content: reply})
				steps, answer := c.say(t, reminder)
				assert.Empty(t, steps, reminder)
				assert.Contains(t, answer, `"punny_response":"It's always sunny in Oslo! `, reminder)

				steps, _ = c.say(t, "Are you sure?")
				assert.Equal(t, []string{weatherIn("Oslo")}, steps, "an old reminder is not remembered as a question")
			}
		}
	}
	steps, answer := afterBadReply(t, false, "Sunny.").say(t, "Plain text is not accepted. Give your answer by calling ResponseFormat.")
	assert.Empty(t, steps)
	assert.Contains(t, answer, "sunny in Oslo")
}

func TestForecaster_AQuestionAfterABadReplyIsNoReminder(t *testing.T) {
	for _, question := range []string{"Weather in Lima?", "Weather in Lima? Mind the punny_response.", "Weather in Lima? I have " + emptySchema} {
		for _, native := range []bool{true, false} {
			steps, _ := afterBadReply(t, native, "Sunny.").say(t, question)
			assert.Equal(t, []string{weatherIn("Lima")}, steps, question)
		}
	}
}

func TestForecaster_KnowsAReminderWhenTheFormatIsIgnored(t *testing.T) {
	_, reply := post(t, mock.New(mock.Options{Dialect: "anthropic"}), fmt.Sprintf(`{"model":"m","messages":[
		{"role":"user","content":"My name is Ada"},{"role":"assistant","content":"Hello."},{"role":"user","content":%q}],
		"response_format":{"type":"json_schema","json_schema":{"name":"a","schema":%[2]s}}}`, "Use "+answerSchema, answerSchema))
	assert.Contains(t, reply, "Ada")
}
