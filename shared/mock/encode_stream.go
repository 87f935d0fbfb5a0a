package mock

import (
	"encoding/json"
	"slices"
	"unicode"
)

const fragmentBytes = 8

// stream returns the reply as server-sent events, one for each write.
func (e encoder) stream() [][]byte {
	const object = "chat.completion.chunk"
	var writes [][]byte
	emit := func(chunk completion) {
		writes = append(writes, slices.Concat([]byte("data: "), marshal(chunk), []byte("\n\n")))
	}
	if e.comment != "" {
		writes = append(writes, []byte(e.comment+"\n\n"))
	}
	if e.filterChunks {
		emit(completion{Choices: []choice{}})
	}

	deltas := e.deltas()
	for i := range deltas {
		chunk := e.completion(object, choice{Delta: &deltas[i]})
		if e.usage == usageEveryChunk {
			soFar := e.total.CompletionTokens * i / len(deltas)
			chunk.Usage = &Usage{e.total.PromptTokens, soFar, e.total.PromptTokens + soFar}
		}
		emit(chunk)
	}

	finish := e.completion(object, choice{Delta: &replyMessage{}, FinishReason: &e.reply.FinishReason})
	switch e.usage {
	case usageEveryChunk, usageWithFinish:
		finish.Usage = &e.total
	case usageGroq:
		finish.Groq = &groqExtra{e.total}
	case usageLastChunk:
	}
	emit(finish)
	if e.filterChunks {
		emit(e.completion(object, choice{}))
	}
	if e.usage == usageLastChunk && e.req.IncludeUsage {
		last := e.completion(object)
		last.Usage = &e.total
		emit(last)
	}
	return append(writes, []byte("data: [DONE]\n\n"))
}

func (e encoder) deltas() []replyMessage {
	deltas := []replyMessage{{Role: roleAssistant, Content: marshal("")}}
	if e.swapsEmpties {
		deltas[0].Content = json.RawMessage("null")
	}
	for _, word := range streamWords(e.reply.Reasoning) {
		deltas = append(deltas, e.thought(word, ""))
	}
	for _, word := range streamWords(e.reply.Content) {
		deltas = append(deltas, replyMessage{Content: marshal(word)})
	}
	for i := range e.reply.ToolCalls {
		for _, fragment := range e.fragments(i) {
			deltas = append(deltas, replyMessage{ToolCalls: []replyCall{fragment}})
		}
	}
	return deltas
}

// fragments splits call i: first its id and name, then its arguments.
func (e encoder) fragments(i int) []replyCall {
	head, arguments := e.call(i), e.reply.ToolCalls[i].Arguments
	head.Index = e.callIndex(i)
	if e.wholeCalls || arguments == "{}" && e.noArguments != "" {
		return []replyCall{head}
	}
	opening := ""
	if e.opensArguments {
		opening = prefix(arguments, 1)
	}
	head.Function.Arguments, arguments = marshal(opening), arguments[len(opening):]
	fragments := []replyCall{head}
	for arguments != "" {
		piece := prefix(arguments, fragmentBytes)
		if piece == "" { // not UTF-8
			piece = arguments[:1]
		}
		arguments = arguments[len(piece):]
		next := replyCall{Index: head.Index}
		next.Function.Arguments = marshal(piece)
		if e.repeatsName {
			next.Function.Name = head.Function.Name
		}
		fragments = append(fragments, next)
	}
	return fragments
}

func (e encoder) callIndex(i int) *int {
	switch {
	case e.index == indexAbsent:
		return nil
	case e.index == indexZero:
		return new(0)
	case e.index == indexAfterText && e.reply.Content != "":
		return new(i + 1)
	}
	return &i
}

// streamWords splits text as a tokenizer does, with the space before each word.
func streamWords(text string) []string {
	var words []string
	start, inWord := 0, false
	for i, r := range text {
		space := unicode.IsSpace(r)
		if space && inWord {
			words, start = append(words, text[start:i]), i
		}
		inWord = !space
	}
	if start < len(text) {
		words = append(words, text[start:])
	}
	return words
}
