package provider

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/agent-workbook/lessons/01-message-types/solution/message"
)

// originFormat is the version of an origin's JSON. One of another version is
// ignored, as if another provider had written the message.
const originFormat = 1

// origin is what an AI message keeps in Opaque: who wrote it, and in what manner.
// Nobody tells us which provider is behind a URL, so this is how a later request
// knows what to send back, also after a restart.
type origin struct {
	Format           int               `json:"v"`
	From             string            `json:"from"`                        // see fingerprint
	ReasoningContent bool              `json:"reasoning_content,omitempty"` // the reasoning came under this key
	ShortIDs         bool              `json:"short_ids,omitempty"`         // the server made nine-character ids
	Details          []json.RawMessage `json:"reasoning_details,omitempty"` // OpenRouter's, to go back unchanged
}

// fingerprint stands for one model on one server. It is a hash because threads
// get shared, and a URL can be private.
func fingerprint(config Config) string {
	sum := sha256.Sum256([]byte(strings.TrimRight(config.BaseURL, "/") + " " + config.Model))
	return fmt.Sprintf("%x", sum[:6])
}

var shortID = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)

// stamp gives reply its origin, if it needs one, and each of its calls an id.
func (o origin) stamp(reply message.AIMessage, config Config) (message.AIMessage, error) {
	if len(reply.ToolCalls) == 0 && !o.ReasoningContent && len(o.Details) == 0 {
		return reply, nil
	}
	o.Format, o.From = originFormat, fingerprint(config)
	o.ShortIDs = slices.ContainsFunc(reply.ToolCalls, func(call message.ToolCall) bool { return shortID.MatchString(call.ID) })
	reply.ToolCalls = reply.Identified().ToolCalls
	var err error
	reply.Opaque, err = json.Marshal(o)
	return reply, err
}

func originOf(m message.AIMessage) origin {
	var o origin
	if json.Unmarshal(m.Opaque, &o) != nil || o.Format != originFormat {
		return origin{}
	}
	return o
}
