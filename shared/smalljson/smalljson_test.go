package smalljson_test

import (
	"fmt"

	"example.com/agent-workbook/shared/smalljson"
)

func Example() {
	var numbers []int
	err := smalljson.Unmarshal([]byte("[1, 2]"), &numbers)
	fmt.Println(numbers, err)
	// Output: [1 2] <nil>
}
