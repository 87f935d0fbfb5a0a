package userid_test

import (
	"context"
	"fmt"

	"example.com/agent-workbook/lessons/04-tool-messages/solution/userid"
)

func Example() {
	fmt.Println(userid.From(userid.With(context.Background(), "42")))
	_, signedIn := userid.From(context.Background())
	fmt.Println(signedIn)
	// Output:
	// 42 true
	// false
}
