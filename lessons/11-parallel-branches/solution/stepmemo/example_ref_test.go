package stepmemo_test

import (
	"fmt"

	"example.com/agent-workbook/lessons/11-parallel-branches/solution/stepmemo"
)

func Example() {
	memo, _ := stepmemo.Set(nil, "steps", 3)
	memo, _ = stepmemo.Set(memo, "arrived", []string{"radar"})
	fmt.Println(string(memo))

	memo, _ = stepmemo.Delete(memo, "arrived")
	fmt.Println(string(memo))
	fmt.Println(stepmemo.Get[int](memo, "steps"))
	// Output:
	// {"arrived":["radar"],"steps":3}
	// {"steps":3}
	// 3 <nil>
}
