package lease_test

import (
	"testing"

	"example.com/agent-workbook/lessons/05-checkpointing/solution/store"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease"
	"example.com/agent-workbook/lessons/08-chat-service/solution/lease/leasetest"
	"example.com/agent-workbook/shared/exercisetest"
)

// The checks are in leasetest, because lesson 15's leases must pass them too.
func TestExercise4_OneRunPerThread(t *testing.T) {
	leasetest.Run(exercisetest.Begin(t), func(testing.TB) (lease.Leaser, store.Store) {
		memory := new(store.Memory)
		return &lease.Local{Store: memory}, memory
	})
}
