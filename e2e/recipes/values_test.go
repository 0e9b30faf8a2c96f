package recipes_test

import (
	"testing"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

// One recipe holds every case, since each run costs a page's load.
func TestEachStepFollowsItsOwnValueAndNoOther(t *testing.T) {
	t.Parallel()
	site := rig.Serve(t, map[string]string{
		"/": `<label>Mail <input></label><label>Person <input></label><label>Word <input></label><label>User <input></label>
			<button onclick="report('search')">Search</button><button onclick="report('clear')">Clear</button>
			<table><tr><td>Alice Smith<td>as@x.test<td><button onclick="report('alice')">Edit</button>
			<tr><td>Bob Jones<td>bj@x.test<td><button onclick="report('bob')">Edit</button></table>
			<fieldset><legend>Billing</legend><label>City <input oninput="report(value)"></label></fieldset>
			<fieldset><legend>Shipping</legend><label>City <input oninput="report(value)"></label></fieldset>`,
		"/u/{who}/{field}": `<label>Label <input oninput="report(location.pathname)"></label>`,
	})
	r := rig.Shared(t)
	rig.Completed(t, r.Finish(t, schemas.Spec{URL: site.URL, SaveAs: "follows", Steps: []schemas.Step{
		rig.Fill("Mail", "as@x.test"), rig.Within(rig.Click("Edit"), "as@x.test"),
		rig.Fill("Person", "Alice"), rig.Within(rig.Click("Edit"), "Alice"),
		rig.Fill("Word", "search"), rig.Click("Search"),
		rig.Within(rig.Fill("City", "Bern"), "Billing"), rig.Within(rig.Fill("City", "Bern"), "Shipping"),
		rig.Fill("User", "carol"), {Op: schemas.OpNavigate, URL: site.URL + "/u/carol/home"}, rig.Fill("Label", "home"),
	}}))
	rig.Completed(t, r.Finish(t, schemas.Spec{Recipe: "follows"}))
	rig.Completed(t, r.Finish(t, schemas.Spec{Recipe: "follows", Values: []schemas.Value{
		{Label: "Mail", Text: "bj@x.test"}, {Label: "Person", Text: "Bob"}, {Label: "Word", Text: "clear"},
		{Label: "City 2", Text: "Rome"}, {Label: "User", Text: "dave"}, {Label: "Label", Text: "work"},
	}}))
	site.Expect(t,
		"alice", "alice", "search", "Bern", "Bern", "/u/carol/home",
		"alice", "alice", "search", "Bern", "Bern", "/u/carol/home",
		"bob", "bob", "search", "Bern", "Rome", "/u/dave/home",
	)
}
