package postgres_test

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/15-postgres/solution/postgres"
)

// This one needs a server, so it is compiled and not run.
func ExampleOpen() {
	ctx := context.Background()
	db, err := postgres.Open(ctx, "postgres:///forecaster")
	if err != nil {
		panic(err)
	}
	defer db.Close()
	held, err := postgres.NewLeaser(db, postgres.DefaultTerm).Acquire(ctx, "trip")
	if err != nil {
		panic(err)
	}
	defer held.Release() // until then, run under held.Context and write through held.Store
}

func ExampleIsURL() {
	fmt.Println(postgres.IsURL("postgres:///forecaster"), postgres.IsURL("threads.db"))
	// Output: true false
}
