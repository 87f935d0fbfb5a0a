// Package mocktest starts the mock model for one test, and fails that test if
// the model was not used as its script says.
//
// Role: test support.
package mocktest

import "example.com/agent-workbook/shared/mock"

// T is the part of testing.TB that this package needs.
type T interface {
	Helper()
	Cleanup(func())
	Failed() bool
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// New returns a model to reach through its HTTPClient. When the test ends, it
// fails on a script mismatch, a scripted reply never asked for (unless
// opts.AllowLeftovers is set) or a response body left open.
func New(t T, opts mock.Options) *mock.Model {
	t.Helper()
	if err := opts.Validate(); err != nil {
		t.Fatalf("the mock: %v", err)
	}
	model := mock.New(opts)
	t.Cleanup(func() {
		t.Helper()
		verify(t, model)
	})
	return model
}

// Server is New on a loopback port. The server stops when the test ends.
func Server(t T, opts mock.Options) *mock.Server {
	t.Helper()
	server, err := mock.Listen("", opts)
	if err != nil {
		t.Fatalf("the mock: %v", err)
	}
	t.Cleanup(func() {
		t.Helper()
		if err := server.Close(); err != nil {
			t.Errorf("stopping the mock: %v", err)
		}
		verify(t, server.Model)
	})
	return server
}

func verify(t T, model *mock.Model) {
	t.Helper()
	defer model.CloseBodies()
	check := model.Verify
	if t.Failed() {
		// A test that stopped early leaves replies and bodies behind, and to say
		// so would bury the real failure. A mismatch may well be its cause.
		check = model.Mismatch
	}
	if err := check(); err != nil {
		t.Errorf("the mock: %v", err)
	}
}
