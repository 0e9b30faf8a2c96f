// Package pagetest makes pages from outlines, for tests that need no browser.
package pagetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

// Origin is the origin of every page that Parse makes.
const Origin = "https://shop.test"

var (
	token = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^\s"])+`)

	textRoles  = strings.Fields("text heading img")
	groupRoles = strings.Fields(`form dialog card listitem list row cell table region group main navigation banner
		contentinfo article frame search menu tree tablist`)
)

// Parse reads an outline with one node on each line, indented under its parent:
//
//	form "Sign in"
//	  "Some text"
//	  textbox "Email" #email required value="a@b.test" hints={"id":"mail"}
//
// A line holds a role, a quoted name, a #ref and fields of schemas.Node by their JSON names, all optional.
// It panics on an outline that it cannot read.
func Parse(outline string) *page.Page {
	p := &page.Page{URL: Origin + "/", Origin: Origin}
	type level struct {
		indent int
		ref    string
	}
	open := []level{{indent: -1}}
	for line := range strings.Lines(outline) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		node := parseNode(line, fmt.Sprintf("n%d", len(p.Nodes)+1))
		node.Parent = open[len(open)-1].ref
		p.Nodes, open = append(p.Nodes, node), append(open, level{indent, node.Ref})
	}
	return p
}

func parseNode(line, ref string) *schemas.Node {
	node := &schemas.Node{Ref: ref, Role: "text", Kind: schemas.KindControl}
	fields := map[string]json.RawMessage{}
	for i, word := range token.FindAllString(line, -1) {
		key, value, assigned := strings.Cut(word, "=")
		switch {
		case word[0] == '"':
			fields["name"] = json.RawMessage(word)
		case word[0] == '#':
			node.Ref = word[1:]
		case i == 0:
			node.Role = word
		case !assigned:
			fields[key] = json.RawMessage("true")
		case json.Valid([]byte(value)):
			fields[key] = json.RawMessage(value)
		default:
			fields[key] = json.RawMessage(strconv.Quote(value))
		}
	}
	if slices.Contains(textRoles, node.Role) {
		node.Kind = schemas.KindText
	} else if slices.Contains(groupRoles, node.Role) {
		node.Kind = schemas.KindGroup
	}
	encoded, err := json.Marshal(fields)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(node)
	}
	if err != nil {
		panic(fmt.Sprintf("outline line %q: %v", line, err))
	}
	return node
}

// Refs gives the nodes' refs, joined by spaces.
func Refs(nodes []*schemas.Node) string {
	refs := make([]string, len(nodes))
	for i, node := range nodes {
		refs[i] = node.Ref
	}
	return strings.Join(refs, " ")
}
