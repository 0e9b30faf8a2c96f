// Command jev is JEV Browser's one program: command line, MCP server, service and native host.
package main

import (
	"os"

	"jevbrowser/host/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
