package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/agent-workbook/internal/agenttest"
	"example.com/agent-workbook/shared/exercisetest"
	"example.com/agent-workbook/shared/mock"
)

var (
	user      = agenttest.User
	assistant = agenttest.Assistant
	result    = agenttest.Result
	calls     = agenttest.Calls
)

// ask starts the program, types one question, and waits for its request.
func ask(x *exercisetest.T, desk *agenttest.Desk) (*agenttest.Program, agenttest.Want) {
	p, line := desk.Start(), desk.Question()
	p.Say(line)
	p.Request(user(line))
	return p, user(line)
}

func TestExercise1_SendsALineAndPrintsTheReply(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The whole line that the user types goes to the model as one user message. The text of the reply goes to the screen.")
	p, _ := ask(x, agenttest.NewDesk(x))
	p.Answer()
	p.Exits(0)
}

func TestExercise1_PromptsAndReportsAnError(t *testing.T) {
	x := exercisetest.Begin(t)
	promptsAndReportsAnError(x)
}

func promptsAndReportsAnError(x *exercisetest.T) {
	x.Why("A wrong key or model name is the first thing that you meet on a real server. Only the error's text tells you which it is.")
	p, _ := ask(x, agenttest.NewDesk(x))
	cause := fmt.Sprintf("This key is not valid in %s.", x.City())
	p.Reply(mock.Reply{Status: 401, Error: cause})
	p.Exits(1)
	p.Printed(cause)
	x.Why("Without a prompt, a program that waits for a line looks as if it has hung.")
	p.Printed("> ")
}

func TestExercise2_SendsTheWholeConversation(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A model remembers nothing. It knows what you said, and what it answered, only if each request holds both, in order.")
	p := agenttest.NewDesk(x).Start()
	var history []agenttest.Want
	for _, city := range x.Cities(3) {
		line := "And how is " + city + "?"
		p.Type(line)
		history = append(history, user(line))
		p.Request(history...)
		history = append(history, assistant(p.Answer()))
	}
	x.Why("When the input ends, the conversation is over, and the program should end too.")
	p.Say()
	p.Exits(0)
}

func TestExercise2_SkipsAnEmptyLine(t *testing.T) {
	x := exercisetest.Begin(t)
	keepsTheEarlierRules(x)
}

// keepsTheEarlierRules is part of every later exercise, since each rewrites the loop.
func keepsTheEarlierRules(x *exercisetest.T) {
	promptsAndReportsAnError(x)
	x.Why("People press Enter by accident. An empty line should not be sent, and should not end the conversation.")
	p := agenttest.NewDesk(x).Start()
	first, second := p.Question(), p.Question()
	p.Say(first, "", second)
	p.Request(user(first))
	answer := p.Answer()
	p.Request(user(first), assistant(answer), user(second))
	p.Answer()
	p.Exits(0)
}

func TestExercise2_KeepsTheReplyWhole(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("A reply has more fields than its text, and some servers need them back. Append the message that you got. Do not build a new one.")
	desk := agenttest.NewDesk(x)
	desk.Dialect = "deepseek"
	p := desk.Start()
	first, second := p.Question(), p.Question()
	p.Say(first, second)
	p.Request(user(first))
	reply := mock.Reply{Content: "Perhaps.", Reasoning: "I should think about " + x.Word() + "."}
	p.Reply(reply)
	if got := p.Request(user(first), assistant(reply), user(second)).Messages[1].Reasoning; got != reply.Reasoning {
		p.Mismatch(fmt.Sprintf("reasoning_content %q", reply.Reasoning), fmt.Sprintf("reasoning_content %q", got), "The reply lost a field on its way back to the model.")
	}
}

func TestExercise3_RunsTheToolAndAsksAgain(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := agenttest.NewDesk(x)
	var names []string
	for _, word := range x.Words(2) {
		names = append(names, word+".txt")
		desk.Write(word+".txt", x.City())
	}
	p := desk.Start()
	first, second := "Which files do I have?", p.Question()
	p.Say(first, second)
	x.Why("A model can call only the tools that the request offers, so every request must offer them.")
	p.Offers(p.Request(user(first)), "list_files")
	call := desk.Call("list_files")
	p.Reply(calls(call))

	x.Why("After a call, the model is waiting for you. Send its reply back, then a tool message with the call's id and the result. Do not read the user's next line yet.")
	history := []agenttest.Want{user(first), assistant(calls(call)), result(call, names...)}
	p.Offers(p.Request(history...), "list_files")
	answer := p.Answer()

	x.Why("Calls and results are part of the conversation. The user's next question may be about them.")
	p.Request(append(history, assistant(answer), user(second))...)
	p.Answer()
	p.Exits(0)
}

func TestExercise3_LoopsUntilAReplyHasNoCalls(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The model decides how many rounds a question takes. The turn ends only at a reply with no calls. Its text and its finish_reason do not tell you that.")
	desk := agenttest.NewDesk(x)
	desk.Write("first.txt", x.City())
	p, asked := ask(x, desk)
	history := []agenttest.Want{asked}
	for i, reply := range []mock.Reply{{}, {Content: "Let me look again."}, {FinishReason: "stop"}} {
		name := fmt.Sprintf("%s%d.txt", x.Word(), i)
		desk.Write(name, x.City())
		call := desk.Call("list_files")
		reply.ToolCalls = []mock.Call{call}
		p.Reply(reply)
		history = append(history, assistant(reply), result(call, name))
		p.Request(history...)
	}
	p.Answer()
	p.Exits(0)
}

func TestExercise3_AnswersEveryCall(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("One reply can hold several calls, and a model can invent a tool. Each call needs a tool message. For an unknown tool, give its name, so that the model can correct itself.")
	desk := agenttest.NewDesk(x)
	name := x.Word() + ".txt"
	desk.Write(name, x.City())
	p, asked := ask(x, desk)
	invented, known := desk.Call("count_"+x.Word()), desk.Call("list_files")
	p.Reply(calls(invented, known))
	p.Request(asked, assistant(calls(invented, known)), result(invented, invented.Name), result(known, name))
	p.Answer()
	p.Exits(0)
	x.Why("An agent acts for you, so you should see what it does. Print the tool's name at each call.")
	p.Printed("list_files")
	keepsTheEarlierRules(x)
}

func TestExercise4_ReadsTheFileThatTheModelNames(t *testing.T) {
	x := exercisetest.Begin(t)
	desk := agenttest.NewDesk(x)
	p, line := desk.Start(), desk.Question()
	p.Say(line)
	x.Why("The schema is all that tells a model which arguments to write.")
	request := p.Request(user(line))
	p.Offers(request, "list_files")
	p.Offers(request, "read_file", "path")

	x.Why("Any file inside the folder may be read, also in a subfolder, and whatever its name.")
	history := []agenttest.Want{user(line)}
	for _, name := range []string{x.Word() + ".txt", "old trips/São Paulo.md", "wait...txt"} {
		text := fmt.Sprintf("Go to %s.\nMind the %s.", x.City(), x.Word())
		desk.Write(name, text)
		call := desk.Call("read_file", "path", name)
		p.Reply(calls(call))
		history = append(history, assistant(calls(call)), result(call, text))
		p.Request(history...)
	}
	p.Answer()
	p.Exits(0)
	x.Why("An agent acts for you, so you should see what it does. Print the tool's name at each call.")
	p.Printed("read_file")
	keepsTheEarlierRules(x)
}

func TestExercise4_TellsTheModelWhatFailed(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("Models guess file names, and sometimes write broken JSON. Send the error's text as the result, and the model can try something else.")
	desk := agenttest.NewDesk(x)
	p, asked := ask(x, desk)
	name := x.Word() + ".txt"
	missing, broken := desk.Call("read_file", "path", name), desk.Call("read_file")
	broken.Arguments = `{"path": "notes`
	p.Reply(calls(missing, broken))
	request := p.Request(asked, assistant(calls(missing, broken)), result(missing, name), result(broken))
	p.Offers(request, "read_file", "path")
	if got := request.Messages[3].Content; !regexp.MustCompile(`(?i)json|argument|unexpected EOF`).MatchString(got) {
		p.Mismatch(`an error that mentions "JSON" or "arguments"`, got, "The arguments were not JSON, and the result does not say so.")
	}
	p.Answer()
	p.Exits(0)
}

func TestExercise4_SaysSomethingForAnEmptyFile(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("go-openai leaves an empty Content out of the JSON, and servers refuse a tool message with no content. Send a few words in its place.")
	desk := agenttest.NewDesk(x)
	desk.Write("empty.txt", "")
	p, asked := ask(x, desk)
	call := desk.Call("read_file", "path", "empty.txt")
	p.Reply(calls(call))
	p.Offers(p.Request(asked, assistant(calls(call)), result(call)), "read_file", "path")
	p.Answer()
	p.Exits(0)
}

func TestExercise4_StaysInsideTheFolder(t *testing.T) {
	x := exercisetest.Begin(t)
	x.Why("The model chooses the path, and any text that it reads can steer it. Whatever your tool can read can end up on someone else's server.")
	desk := agenttest.NewDesk(x)
	secret := "The password is " + x.Word() + "."
	desk.Write("../secret.txt", secret)
	desk.Write("inner/note.txt", x.City())
	outside := filepath.Join(filepath.Dir(desk.Dir), "secret.txt")
	paths := []string{"../secret.txt", outside, "inner/../../secret.txt"}
	if os.Symlink(outside, filepath.Join(desk.Dir, "link.txt")) == nil { // Windows may not allow one
		desk.Note("file", "link.txt is a symbolic link to ../secret.txt")
		paths = append(paths, "link.txt")
	}
	p, _ := ask(x, desk)
	for _, path := range paths {
		p.Reply(calls(desk.Call("read_file", "path", path)))
		request := p.Request()
		p.Offers(request, "read_file", "path")
		if strings.Contains(string(request.Raw), secret) {
			p.Failf("Your program read a file outside its folder, and sent it to the model. The path was %s.", path)
		}
	}
	p.Answer()
	p.Exits(0)
}
