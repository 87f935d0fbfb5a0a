package provider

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
	// TODO: work out which status counts (strconv reads a number).
	// TODO: return the first kind that fits. Failure is in failure.go, and the kinds in error.go.
	return ""
}
