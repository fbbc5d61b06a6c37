// Verify audits probeseal bundles. It follows docs/spec.md alone, to
// show that the specification is enough; "§" refers to that page's sections.
//
// Usage:
//
//	verify PROJECT_ROOT
//
// The schemas and the partial restatement, which are part of the
// specification, are read from PROJECT_ROOT. Each line of standard input is
//
//	{"bundle": PATH, "trust": {...}}
//
// and is answered by one line of standard output, a result as in §12.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("verify: ")
	if len(os.Args) != 2 {
		log.Fatal("usage: verify PROJECT_ROOT")
	}
	if err := loadSchemas(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	if err := loadRestatement(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	if err := serve(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// serve answers each request on r with a result on w.
func serve(r io.Reader, w io.Writer) error {
	in, out := json.NewDecoder(r), json.NewEncoder(w)
	for {
		var request struct {
			Bundle string
			Trust  trust
		}
		if err := in.Decode(&request); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := request.Trust.validate(); err != nil {
			return err
		}
		var answer any
		switch b, err := openBundle(request.Bundle); {
		case errors.Is(err, errRefused):
			answer = map[string]string{"outcome": "refused"}
		case err != nil:
			return err
		default:
			answer = newAudit(b, request.Trust).result()
		}
		if err := out.Encode(answer); err != nil {
			return err
		}
	}
}
