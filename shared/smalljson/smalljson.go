// Package smalljson forwards to encoding/json, for programs that import it.
//
// Role: runtime.
package smalljson

import "encoding/json"

// Unmarshal is json.Unmarshal.
func Unmarshal(data []byte, into any) error { return json.Unmarshal(data, into) }
