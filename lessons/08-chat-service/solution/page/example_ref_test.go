package page_test

import (
	"fmt"

	"example.com/agent-workbook/lessons/08-chat-service/solution/page"
)

func ExampleMarkdown() {
	fmt.Print(page.Markdown("**Sunny** and <b>warm</b>"))
	// Output: <p><strong>Sunny</strong> and &lt;b&gt;warm&lt;/b&gt;</p>
}
