// Command client opens a page in an isolated browser and prints what it says.
//
//	go run ./examples/client https://example.com
//
// It needs jev on PATH.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"jevbrowser/host/client"
	"jevbrowser/schemas"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the address of a page")
	}
	result, err := client.New().Do(context.Background(), schemas.Spec{
		URL:      os.Args[1],
		Browser:  schemas.BrowserIsolated,
		Headless: true,
		Steps:    []schemas.Step{{Op: schemas.OpCollect}},
	})
	if err != nil {
		log.Fatal(err)
	}
	if result.Status != schemas.Completed {
		log.Fatalf("%s: %s", result.Reason, result.Message)
	}
	fmt.Print(result.Evidence[0].Snapshot)
}
