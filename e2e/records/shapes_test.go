package records_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"jevbrowser/e2e/rig"
	"jevbrowser/host/records/record"
	"jevbrowser/schemas"
)

const square = `style="display:inline-block;width:9px;height:9px;background:green`

// shapes are parts of a page, each with its records' texts, after any inner section.
var shapes = []struct {
	name, html string
	want       []string
}{
	{"data in header cells", `<table><tr><th>Year<th>Won<tr><th>2020<th>Yes<tr><th>2021<th>No</table>`,
		[]string{"Year: 2020 | Won: Yes", "Year: 2021 | Won: No"}},
	{"remarks", `<table><tr><th>Order<th>Sum<tr><td>A<td>5<tr><td colspan=2>Cancelled<tr><td>B<td>6</table>`,
		[]string{"Order: A | Sum: 5", "Cancelled", "Order: B | Sum: 6"}},
	{"groups", `<table><thead><tr><th>Name<th>N<tbody><tr><td colspan=2>Nuts<tr><td colspan=2>Fruit<tr><td>Fig<td>1<tbody><tr><td>Salt<td>2</table>`,
		[]string{"Nuts", " > Fruit: Name: Fig | N: 1", "Name: Salt | N: 2"}},
	{"second header", `<table><tr><th>Name<th>Age<tr><td>Al<td>3<tr><th>Sum<th>3<tr><td>Bo<td>4<tr><th>City<th>Land<tr><td>Rome<td>Italy</table>`,
		[]string{"Name: Al | Age: 3", "Name: Sum | Age: 3", "Name: Bo | Age: 4", "City: Rome | Land: Italy"}},
	{"filters", `<table><thead><tr><th>Name<th>City<tr><td><input value=an><td><select><option>All</select><tbody><tr><td>Ann<td>Rome</table>`,
		[]string{"Name: Ann | City: Rome"}},
	{"inner table", `<table><tr><th>Order<th>Lines<tr><td>A<td><table><tr><td>Tea<td>2<tr><td>Jam<td>3</table></table>`,
		[]string{"Order: A | Lines: Tea | 2\nJam | 3"}},
	{"icons", `<table><tr><th>A<th>B<th>C<tr><td><i title=Yes ` + square + `"></i><td><i class="fa fa-check" ` + square + `"></i><td><i title=No ` + square + `;opacity:0"></i></table>`,
		[]string{"A: Yes | B: check"}},
	{"type", `<p>10<sup>3</sup> for <del><b>$</b>15</del><ins>$12</ins><span hidden>0</span>, <a href=/ada>Ada</a>'s</p>`,
		[]string{"10³ for ~~$15~~$12, Ada's"}},
	{"badge", `<div><div class=p><a href=/1>Mug</a><div>$3</div></div><div class=p><span>New</span><div>$4</div><a href=/2>Jug</a></div></div>`,
		[]string{"Mug\n$3", "New\n$4\nJug"}},
	{"nothing below", `<h3>Sold out</h3><h3>Terms</h3><dl><dt>Lone</dl><details><summary>Why?</summary>Closed</details>`,
		[]string{"Sold out", " > Terms: Lone", " > Terms: Why?"}},
}

func TestExtractReadsPagesAsPeopleBuildThem(t *testing.T) {
	t.Parallel()
	html := `<meta charset=utf-8>`
	for _, shape := range shapes {
		html += "<h2>" + shape.name + "</h2>" + shape.html
	}
	result, err := rig.Shared(t).Extract(t.Context(), schemas.ExtractRequest{URL: rig.Page(t, html).URL, Browser: schemas.BrowserIsolated, Headless: true})
	require.NoError(t, err)
	for _, shape := range shapes {
		var got []string
		for _, r := range result.Records {
			if inner, ok := strings.CutPrefix(r.Section, shape.name); ok {
				got = append(got, strings.TrimPrefix(inner+": ", ": ")+record.Text(r))
			}
		}
		assert.Equal(t, shape.want, got, shape.name)
	}
}

func TestAnErrorPageAndAPartlyDrawnGridAreIncomplete(t *testing.T) {
	t.Parallel()
	site := rig.Page(t, `<div role=grid aria-rowcount=500><div role=row><span role=gridcell>1</span> <span role=gridcell>2</span></div></div>`)
	site.Mux.HandleFunc("/busy", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Try later", http.StatusTooManyRequests) })
	for path, cause := range map[string]string{"/": "only some of its entries", "/busy": "HTTP 429"} {
		_, problem := run(t, rig.Shared(t), 2, "extract", "--url", site.URL+path)
		require.Contains(t, problem, cause)
	}
}
