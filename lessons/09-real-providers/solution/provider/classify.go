package provider

import (
	"net/http"
	"strconv"
)

// Classify returns the kind of a failure. The first line that fits decides:
//
//	ContextLength  the code is "context_length_exceeded", the type is
//	               "exceed_context_size_error", or SaysTooLong(f.Message)
//	Quota          status 402, or the code or the type is "insufficient_quota"
//	Auth           status 401 or 403
//	RateLimit      status 429
//	BadRequest     any other status from 400 to 499, except 408 and 409
//	Server         all else
//
// An error can come inside a 200. So under a status below 400, a code that is a
// number from 400 to 599 counts as the status.
func Classify(f Failure) Kind {
	status := f.Status
	if code, err := strconv.Atoi(f.Code); err == nil && status < 400 {
		status = code // a number that is no error's status fits only the last line
	}
	switch {
	case f.Code == "context_length_exceeded", f.Type == "exceed_context_size_error", SaysTooLong(f.Message):
		return ContextLength
	case status == http.StatusPaymentRequired, f.Code == "insufficient_quota", f.Type == "insufficient_quota":
		return Quota
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return Auth
	case status == http.StatusTooManyRequests:
		return RateLimit
	case status >= 400 && status < 500 && status != http.StatusRequestTimeout && status != http.StatusConflict:
		return BadRequest
	}
	return Server
}
