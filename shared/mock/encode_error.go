package mock

import (
	"cmp"
	"net/http"
)

type errorStyle int

const (
	errorsNested errorStyle = iota
	errorsDeepSeek
	errorsFlat
	errorsLlamaCpp
	errorsOpenRouter
	errorsGemini
	errorsMiniMax
)

// errorBody is an error on the wire. Providers disagree on the type of its code.
type errorBody[Code any] struct {
	Object  string  `json:"object,omitempty"`
	Message string  `json:"message"`
	Type    string  `json:"type,omitempty"`
	Param   *string `json:"param"`
	Code    Code    `json:"code"`
	Status  string  `json:"status,omitempty"`
}

type nestedError[Code any] struct {
	Error errorBody[Code] `json:"error"`
}

type llamaCppError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Type    string `json:"type"`
	Prompt  int    `json:"n_prompt_tokens,omitempty"`
	Window  int    `json:"n_ctx,omitempty"`
}

type miniMaxError struct {
	BaseResp struct {
		StatusCode int    `json:"status_code"`
		StatusMsg  string `json:"status_msg"`
	} `json:"base_resp"`
}

var (
	miniMaxCodes = map[int]int{
		http.StatusTooManyRequests: 1002,
		http.StatusUnauthorized:    1004,
		http.StatusPaymentRequired: 1008,
	}
	googleStatuses = map[int]string{
		http.StatusBadRequest:          "INVALID_ARGUMENT",
		http.StatusUnauthorized:        "UNAUTHENTICATED",
		http.StatusForbidden:           "PERMISSION_DENIED",
		http.StatusNotFound:            "NOT_FOUND",
		http.StatusTooManyRequests:     "RESOURCE_EXHAUSTED",
		http.StatusInternalServerError: "INTERNAL",
		http.StatusServiceUnavailable:  "UNAVAILABLE",
	}
)

func (d dialect) errorResponse(r *refusal) response {
	if r.plain {
		return response{r.status, "text/plain; charset=utf-8", [][]byte{[]byte(r.message)}}
	}
	status, body := d.errors.shape(r)
	return response{status, contentJSON, [][]byte{body}}
}

func (style errorStyle) shape(r *refusal) (status int, body []byte) {
	status = r.status
	if r.code == "insufficient_quota" && style != errorsNested && style != errorsFlat {
		status = http.StatusPaymentRequired // these shapes have no room for the code
	}
	named := errorBody[*string]{Message: r.message, Type: r.kind, Param: orNull(r.param), Code: orNull(r.code)}
	numeric := errorBody[int]{Message: r.message, Code: status}

	switch style {
	case errorsNested:
	case errorsDeepSeek:
		named.Param, named.Code = nil, new(typeInvalidRequest)
	case errorsFlat:
		named.Object = "error"
		return status, marshal(named)
	case errorsLlamaCpp:
		return status, marshal(map[string]llamaCppError{"error": {status, r.message, r.kind, r.prompt, r.window}})
	case errorsOpenRouter:
		if status >= http.StatusInternalServerError {
			status = http.StatusOK // the gateway had answered before its upstream failed
		}
		return status, marshal(nestedError[int]{numeric})
	case errorsGemini:
		numeric.Status = cmp.Or(googleStatuses[status], "UNKNOWN")
		return status, marshal([]nestedError[int]{{numeric}})
	case errorsMiniMax:
		if code, ok := miniMaxCodes[status]; ok {
			var wrapped miniMaxError
			wrapped.BaseResp.StatusCode, wrapped.BaseResp.StatusMsg = code, r.message
			return http.StatusOK, marshal(wrapped)
		}
	}
	return status, marshal(nestedError[*string]{named})
}

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
