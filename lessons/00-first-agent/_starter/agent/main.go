// Agent is your first agent. It grows through the exercises of lesson 00.
package main

func main() {
	// TODO: read a line, send it to the model, and print the reply.
}
