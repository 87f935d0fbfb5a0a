package llama

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const chatTemplate = `{%- if tools %}<|im_start|>system
Tools:
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}Call one as <tool_call>
{"name": NAME, "arguments": OBJECT}
</tool_call><|im_end|>
{% endif %}
{%- for m in messages %}<|im_start|>{{ m.role }}
{{ m.content or '' }}
{%- for call in m.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`

// Call is the text with which the model calls a tool. Join several with a line end.
func Call(tool, arguments string) string {
	return fmt.Sprintf("<tool_call>\n{\"name\": %q, \"arguments\": %s}\n</tool_call>", tool, arguments)
}

const (
	startToken, turnToken, endToken, newlineToken = "<s>", "<|im_start|>assistant", "<|im_end|>", "<0x0A>"

	// The kinds of token, by llama.cpp's numbers.
	normalKind, unknownKind, controlKind, byteKind int32 = 1, 2, 3, 6

	headSize, feedForwardSize = 64, 32
	followsScore, countScore  = 1e7, 1e6
)

type vocabulary struct {
	tokens []string
	kinds  []int32
}

func (v *vocabulary) add(kind int32, tokens ...string) {
	v.tokens = append(v.tokens, tokens...)
	v.kinds = append(v.kinds, slices.Repeat([]int32{kind}, len(tokens))...)
}

func (v *vocabulary) id(token string) int { return slices.Index(v.tokens, token) }

// newVocabulary has a token for each character, so a prompt's size is its length.
func newVocabulary() *vocabulary {
	v := &vocabulary{}
	v.add(unknownKind, "<unk>")
	v.add(controlKind, startToken, "</s>", "<|im_start|>", turnToken, endToken)
	for b := range 256 {
		v.add(byteKind, fmt.Sprintf("<0x%02X>", b))
	}
	v.add(normalKind, "▁") // a space
	for r := '!'; r <= '~'; r++ {
		v.add(normalKind, string(r))
	}
	return v
}

// addReply cuts a reply into tokens that occur nowhere else, since the model
// chooses each token by the one before it alone.
func (v *vocabulary) addReply(reply string) ([]string, error) {
	text := []rune(strings.ReplaceAll(reply, " ", "▁"))
	for size := 9; size < len(text)+10; size++ {
		for shift := range size {
			var pieces []string
			from := 0
			for to := shift + size; to < len(text)-size-shift; to += size {
				pieces = append(pieces, string(text[from:to]))
				from = to
			}
			pieces = append(pieces, string(text[from:]))
			all := slices.Sorted(slices.Values(slices.Concat(v.tokens, pieces)))
			if len(slices.Compact(all)) == len(v.tokens)+len(pieces) {
				v.add(normalKind, pieces...)
				return pieces, nil
			}
		}
	}
	return nil, fmt.Errorf("this reply is too like another, so change its words: %q", reply)
}

// scripted returns a model, as a GGUF file, that gives its replies in turn.
//
// Each token's embedding is one-hot, so the output matrix can say which token
// follows which. One attention head averages the whole prompt. Of its n tokens,
// c open an assistant's turn and one is the start, so reply k can be given the
// score (2kc - k²)/n, which is highest where k is c.
func scripted(replies []string) ([]byte, error) {
	v := newVocabulary()
	var chains [][]string
	for _, reply := range replies {
		chain, err := v.addReply(reply)
		if err != nil {
			return nil, err
		}
		chains = append(chains, chain)
	}
	size := len(v.tokens)
	width := (size + 2 + headSize) / headSize * headSize
	turns, starts := width-2, width-1 // where attention puts its two averages
	scale := 1 / math.Sqrt(float64(width))

	embedding, output, ones := zeros(size, width), zeros(size, width), zeros(1, width)
	for i := range size {
		embedding.set(i, i, 1)
	}
	for i := range width {
		ones.set(0, i, 1)
	}
	for i, chain := range chains {
		path := slices.Concat([]string{newlineToken}, chain, []string{endToken})
		for j := 1; j < len(path); j++ {
			output.set(v.id(path[j]), v.id(path[j-1]), followsScore*scale)
		}
		k := float64(i + 1)
		output.set(v.id(chain[0]), turns, 2*k*countScore*scale)
		output.set(v.id(chain[0]), starts, -k*k*countScore*scale)
	}
	value, mix := zeros(width, width), zeros(width, width)
	value.set(0, v.id(turnToken), scale)
	value.set(1, v.id(startToken), scale)
	mix.set(turns, 0, 1)
	mix.set(starts, 1, 1)

	g := settings(v, width)
	for name, m := range map[string]matrix{
		"token_embd": embedding, "output_norm": ones, "output": output,
		"blk.0.attn_norm": ones, "blk.0.attn_q": zeros(width, width), "blk.0.attn_k": zeros(width, width),
		"blk.0.attn_v": value, "blk.0.attn_output": mix, "blk.0.ffn_norm": ones,
		"blk.0.ffn_gate": zeros(feedForwardSize, width), "blk.0.ffn_up": zeros(feedForwardSize, width), "blk.0.ffn_down": zeros(width, feedForwardSize),
	} {
		g.tensor(name, m)
	}
	return g.bytes(), nil
}

func settings(v *vocabulary, width int) *gguf {
	g, size := &gguf{}, len(v.tokens)
	for name, text := range map[string]string{"general.architecture": "llama", "tokenizer.ggml.model": "llama", "tokenizer.chat_template": chatTemplate} {
		putString(g.key(name, typeString), text)
	}
	for name, n := range map[string]int{
		"llama.context_length": 16384, "llama.embedding_length": width, "llama.block_count": 1, "llama.feed_forward_length": feedForwardSize,
		"llama.attention.head_count": width / headSize, "llama.attention.head_count_kv": width / headSize,
		"llama.rope.dimension_count": headSize, "llama.vocab_size": size,
		"tokenizer.ggml.bos_token_id": v.id(startToken), "tokenizer.ggml.eos_token_id": v.id(endToken),
	} {
		put(g.key(name, typeUint32), uint32(n))
	}
	put(g.key("llama.attention.layer_norm_rms_epsilon", typeFloat32), float32(1e-9))
	put(g.key("tokenizer.ggml.add_bos_token", typeBool), true)
	put(g.key("tokenizer.ggml.add_space_prefix", typeBool), false)
	put(g.list("tokenizer.ggml.scores", typeFloat32, size), make([]float32, size)...)
	put(g.list("tokenizer.ggml.token_type", typeInt32, size), v.kinds...)
	tokens := g.list("tokenizer.ggml.tokens", typeString, size)
	for _, token := range v.tokens {
		putString(tokens, token)
	}
	return g
}
