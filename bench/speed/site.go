package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"
)

var fieldNames = strings.Split("First name,Last name,Nickname,Company,Department,Job title,Street,Building,Floor,District,City,Region,Country,"+
	"Language,Time zone,Team,Manager,Office,Desk,Project,Skill,Hobby,School,Degree,Remarks", ",")

const prelude = `<!doctype html><meta charset="utf-8"><title>Bench</title>
<script>const $ = (id) => document.getElementById(id), report = (text) => navigator.sendBeacon('/report', text)</script>
<nav><a href="/">Home</a> <a href="/help">Help</a> <a href="/about">About</a></nav>`

// counter reports once it has been clicked that often.
func counter(clicks int) string {
	return fmt.Sprintf(`<button id="add" onclick="if (($('n').textContent = ++count) === %d) report(count)">Add one</button>
		<p id="n">0</p><script>let count = 0</script>`, clicks)
}

var pages = map[string]string{
	"/clicks": counter(clickCount),
	"/shop": `<form action="/results"><label>Query <input id="q" name="q"></label><label for="c">Category</label>
		<select id="c" name="cat"><option>All<option>Shoes<option>Hats</select>
		<label><input id="s" type="checkbox" name="stock"> In stock</label><button id="go">Search</button></form>`,
	"/results": `<h1>Results</h1><ul><li><a id="first">Red runner</a> 59.00<li><a href="/product">Red boot</a> 89.00</ul>
		<script>$('first').href = '/product' + location.search</script>`,
	"/product": `<h1>Red runner</h1><p id="done">Ships tomorrow</p><script>report(location.search)</script>`,
	"/app": `<button id="projects" onclick="show('<button id=apollo onclick=project()>Apollo</button>')">Projects</button><main id="m"></main><script>
		const show = async (html) => { $('m').textContent = 'Loading'; await (await fetch('/data')).text(); $('m').innerHTML = html; };
		const project = () => show('<button id=members onclick=people()>Members</button>');
		const people = () => show('<p id=done>Four members</p>').then(() => report('members of apollo'));</script>`,
	// Each card has ten elements. The page draws what it is told, and reports once that is laid out and painted.
	"/large/{size}": counter(largeClickCount) + `<h1 id="h"></h1><main id="m"></main><script>
		const card = (i, mark) => '<li><div><h3>Item ' + i + mark + '</h3><p>Made in <b>lot ' + (i % 97) + '</b></p><span>' + (i % 50) + '.00</span></div>' +
			'<div><a href="/item/' + i + '">Details</a><label><input type=checkbox> Compare</label></div>';
		(async () => { for (;;) {
			const [what, mark] = (await (await fetch('/next' + location.search)).text()).split(' ');
			if (!mark) return;
			$('h').textContent = mark;
			if (what === 'all') $('m').innerHTML = '<ul>' + Array.from({ length: location.pathname.split('/')[2] / 10 }, (_, i) => card(i, mark)).join('') + '</ul>';
			document.body.offsetHeight;
			await new Promise((drawn) => { requestAnimationFrame(() => setTimeout(drawn)); setTimeout(drawn, 1000); });
			report(mark);
		} })()</script>`,
}

// site serves the pages, and judges a flow by what its last page reports.
type site struct {
	*httptest.Server
	// want is the report that the running flow must cause, if any.
	want    string
	reports chan string
	count   int
	// changes holds a channel for each visit. That of a page which was left is closed, since a browser can keep such a
	// page waiting, and opens only six connections to a site.
	changes sync.Map
	visit   string
}

func newSite() *site {
	s := &site{reports: make(chan string, 16)}
	mux := http.NewServeMux()
	serve := func(path string, html func(*http.Request) string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, prelude, html(r)) })
	}
	for path, html := range pages {
		serve(path, func(*http.Request) string { return html })
	}
	serve("/form", formPage)
	serve("/table/{rows}", tablePage)
	mux.HandleFunc("/data", func(http.ResponseWriter, *http.Request) { time.Sleep(50 * time.Millisecond) })
	mux.HandleFunc("/report", func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		s.reports <- string(text)
	})
	mux.HandleFunc("/next", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		select {
		case change := <-s.changesOf(r.URL.RawQuery):
			fmt.Fprint(w, change)
		case <-r.Context().Done():
		}
	})
	s.Server = httptest.NewServer(mux)
	return s
}

func formPage(*http.Request) string {
	html := `<form onsubmit="event.preventDefault(); report([...this.querySelectorAll('input')].map((f) => f.value).join('|'));
		this.outerHTML = '<p id=done>Thank you</p>'">`
	for i, name := range fieldNames {
		html += fmt.Sprintf(`<p><label>%s <input id="f%d"></label>`, name, i)
	}
	return html + `<p><button id="go">Continue</button></form>`
}

func tablePage(r *http.Request) string {
	rows, _ := strconv.Atoi(r.PathValue("rows"))
	var html strings.Builder
	html.WriteString("<table><thead><tr><th>Number<th>Customer<th>City<th>Total<tbody>")
	for i := range rows {
		fmt.Fprintf(&html, "<tr><td>%d<td>Customer %[1]d<td>City %d<td>%d.50", i, i%40, i%900)
	}
	return html.String() + "</table>"
}

// fresh gives an address that no tool has open, so that each loads the page.
func (s *site) fresh(path string) string {
	close(s.changesOf(s.visit))
	s.count++
	s.visit = fmt.Sprint(s.count)
	return s.URL + path + "?" + s.visit
}

func (s *site) changesOf(visit string) chan string {
	changes, _ := s.changes.LoadOrStore(visit, make(chan string))
	return changes.(chan string)
}

// change has the large page draw all or one of its parts anew, and gives the text that shows it.
func (s *site) change(ctx context.Context, what string) (string, error) {
	s.count++
	s.want = fmt.Sprint("mark", s.count)
	mark := s.want
	select {
	case s.changesOf(s.visit) <- what + " " + mark:
	case <-ctx.Done():
	}
	return mark, s.judge()
}

func (s *site) judge() error {
	want := s.want
	if s.want = ""; want == "" {
		return nil
	}
	select {
	case got := <-s.reports:
		if got != want {
			return fmt.Errorf("the page reported %q, not %q", got, want)
		}
		return nil
	case <-time.After(30 * time.Second):
		return errors.New("the page reported nothing")
	}
}

func (s *site) close() {
	s.Listener.Close()
	s.CloseClientConnections()
}
