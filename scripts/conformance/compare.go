package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// compare says where got differs from what a case wants under key.
func compare(key string, wantJSON json.RawMessage, got any) error {
	want, err := plain(wantJSON)
	if err != nil {
		return err
	}
	have, err := plain(got)
	if err != nil {
		return err
	}
	want, have = normalise(key, "", want), normalise(key, "", have)
	err = difference(key, want, have)
	if failed, ok := got.(*failure); ok && failed != nil && err != nil {
		return fmt.Errorf("%w: %s", err, failed.text)
	}
	return err
}

// plain returns value as maps, slices and json.Numbers.
func plain(value any) (any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var decoded any
	err = decoder.Decode(&decoded)
	return decoded, err
}

// normalise gives one spelling to what the format says is the same. It sees
// value under key, somewhere inside the key top of "expect".
func normalise(top, key string, value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = normalise(top, key+"[]", v[i])
		}
		isStep := key == "[]" && top == "updates" || top == "nested" && strings.HasSuffix(key, "[]")
		if isStep || key == "" && top == "interrupts" {
			slices.SortFunc(v, func(a, b any) int { return cmp.Compare(show(a), show(b)) })
		}
	case map[string]any:
		if v["weather_conditions"] == nil {
			delete(v, "weather_conditions")
		}
		if v["status"] == "success" {
			delete(v, "status")
		}
		if v["role"] == "assistant" && v["tool_calls"] != nil && v["content"] == nil {
			v["content"] = "" // which we send instead, since some servers refuse null
		}
		for name := range v {
			v[name] = normalise(top, name, v[name])
		}
	case string:
		if key == "arguments" && json.Valid([]byte(v)) {
			parsed, _ := plain(json.RawMessage(v))
			return parsed
		}
	}
	return value
}

func difference(at string, want, got any) error {
	switch w := want.(type) {
	case map[string]any:
		if g, ok := got.(map[string]any); ok && slices.Equal(slices.Sorted(maps.Keys(w)), slices.Sorted(maps.Keys(g))) {
			for _, key := range slices.Sorted(maps.Keys(w)) {
				if err := difference(at+"."+key, w[key], g[key]); err != nil {
					return err
				}
			}
			return nil
		}
	case []any:
		if g, ok := got.([]any); ok && len(g) == len(w) {
			for i := range w {
				if err := difference(fmt.Sprintf("%s[%d]", at, i), w[i], g[i]); err != nil {
					return err
				}
			}
			return nil
		}
	case string:
		if g, ok := got.(string); ok && (g == w || standsFor(w, g)) {
			return nil
		}
	default:
		if want == got {
			return nil
		}
	}
	return fmt.Errorf("%s\n  want  %s\n  got   %s", at, show(want), show(got))
}

// standsFor reports whether want is a placeholder, such as "<new>", that got fits.
func standsFor(want, got string) bool {
	if !strings.HasPrefix(want, "<") || !strings.HasSuffix(want, ">") || got == "" {
		return false
	}
	return strings.HasPrefix(want, "<error:") == strings.HasPrefix(got, "Error: ")
}

func show(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err.Error()
	}
	return strings.TrimSpace(text.String())
}
