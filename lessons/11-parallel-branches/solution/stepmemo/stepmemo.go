// Package stepmemo lets several After functions share a step's Memo. The Memo
// is a JSON object, and each of them keeps its value under a key of its own.
// No function here changes the memo that it is given.
//
// Role: runtime.
package stepmemo

import (
	"encoding/json"
	"fmt"
)

// Get returns the value under key, or the zero T if there is none.
func Get[T any](memo json.RawMessage, key string) (T, error) {
	var value T
	values, err := decode(memo)
	if err == nil && values[key] != nil {
		err = json.Unmarshal(values[key], &value)
	}
	return value, err
}

// Set returns memo with value under key.
func Set[T any](memo json.RawMessage, key string, value T) (json.RawMessage, error) {
	values, err := decode(memo)
	if err != nil {
		return nil, err
	}
	values[key], err = json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(values)
}

// Delete returns memo without key, or nil if that leaves nothing.
func Delete(memo json.RawMessage, key string) (json.RawMessage, error) {
	values, err := decode(memo)
	delete(values, key)
	if err != nil || len(values) == 0 {
		return nil, err
	}
	return json.Marshal(values)
}

func decode(memo json.RawMessage) (map[string]json.RawMessage, error) {
	values := map[string]json.RawMessage{}
	if len(memo) == 0 || string(memo) == "null" {
		return values, nil
	}
	if json.Unmarshal(memo, &values) != nil {
		return nil, fmt.Errorf("the step's Memo is %.40s, but must be a JSON object to be shared: write to it with stepmemo.Set", memo)
	}
	return values, nil
}
