// Project is an agent that asks before it acts.
package main

func main() {
	// TODO: copy your agent from lesson 00 over this file, and grow it as ../project.md says.
}
