package soak

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"jevbrowser/e2e/rig"
)

// taskPage offers every control on every page of a task, and shows what the server has got. So a task can
// go on from wherever a fault has left its tab.
const taskPage = `<!doctype html><meta charset="utf-8"><title>Task %[1]d</title><p id="got">%[2]s</p>
<label>Password <input id="p" type="password" oninput="echo.textContent = document.title = this.value"></label><p id="echo"></p>
<button onclick="send('add')">Add item</button> <a href="?step=2">Basket</a>
<form method="post" action="?step=3"><button>Use voucher</button></form>
<p>Total: 59.00</p><button onclick="send('order')">Place order</button>
<button onclick="confirm('Print a receipt?') && send('receipt')">Receipt</button>
<script>function send(action) {
	const request = new XMLHttpRequest();
	request.open('POST', '/got/%[1]d/' + action, false);
	request.send();
	got.textContent = request.responseText;
}</script>`

// shop counts what each task's page receives.
type shop struct {
	*rig.Site

	mu       sync.Mutex
	received map[int][]string
	// watchers hear of each request for their task.
	watchers map[int]chan struct{}
}

func openShop(t *testing.T) *shop {
	s := &shop{Site: rig.Serve(t, nil), received: map[int][]string{}, watchers: map[int]chan struct{}{}}
	page := func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("task"))
		action := ""
		if r.Method == http.MethodPost {
			action = "voucher"
		}
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintf(w, taskPage, number, s.receive(number, action))
	}
	s.Mux.HandleFunc("/plain/{task}/", page)
	s.Mux.HandleFunc("/managed/{task}/", page)
	s.Mux.HandleFunc("POST /got/{task}/{action}", func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("task"))
		fmt.Fprint(w, s.receive(number, r.PathValue("action")))
	})
	return s
}

// receive notes a request, with its action if it has one, and gives the words for all actions so far.
func (s *shop) receive(number int, action string) (words string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if action != "" {
		s.received[number] = append(s.received[number], action)
	}
	select {
	case s.watchers[number] <- struct{}{}:
	default:
	}
	for _, got := range s.received[number] {
		words += "Got-" + got + " "
	}
	return words
}

func (s *shop) watch(number int) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[number] = make(chan struct{}, 10)
	return s.watchers[number]
}

func (s *shop) times(number int, action string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Count(strings.Join(s.received[number], " "), action)
}

func (s *shop) eachRepeat(found func(action string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for number, actions := range s.received {
		seen := map[string]bool{}
		for _, action := range actions {
			if seen[action] {
				found(fmt.Sprintf("task %d: %s in %v", number, action, actions))
			}
			seen[action] = true
		}
	}
}
