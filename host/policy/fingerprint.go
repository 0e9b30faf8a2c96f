package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"jevbrowser/host/lazy"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	currency     = `\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|BRL|MXN|RUB|SEK|NOK|DKK|PLN|CZK|TRY|KRW|BTC|ETH|kr)\b|zł|Kč|руб|円|元|원`
	moneyPattern = `(?:` + currency + `) ?\d(?:[\d.,'’]*\d)?|\d(?:[\d.,'’ \x{a0}\x{202f}]*\d)?[ \x{a0}]?(?:` + currency + `)`
	// amountPattern needs no currency where there are two decimals.
	amountPattern = moneyPattern + `|\b\d[\d.,'’]*[.,]\d\d\b`
)

var (
	money  = lazy.Regexp(moneyPattern)
	amount = lazy.Regexp(amountPattern)
	// figures are amounts and the addresses of people.
	figures = lazy.Regexp(amountPattern + `|[\w.+-]+@[\w.-]+`)
	// clocks are times of day, countdowns and ages.
	clocks = lazy.Regexp(`(?i)\d{4}-\d\d-\d\dT[\d:.]+|\b\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m\b)?|` +
		`\b(?:\d+ ?/ ?)?\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds?|secondes?|secondi|segundos?|sekunden?|mins?|minutes?|minuten|minutos?|minuti)\b|` +
		`\b\d+ ?(?:m|h|hours?) ago\b|\bjust now\b|\d+ ?(?:秒|分前|分钟前|초|분 전|сек\pL*|мин\pL*)`)

	restlessRoles = []string{"timer", "marquee", "progressbar"}
	marginRoles   = []string{"banner", "navigation", "contentinfo", "complementary", "log"}
)

// Fingerprint digests what a confirmation is given for: the action, the page's address, every field's
// value, every amount, and the words around the target. Clocks do not count, nor do other words in the
// page's margins or outside the target's dialog. Numbers far from the target are digested apart, for a Watch.
func Fingerprint(p *page.Page, action schemas.Action) string {
	fingerprint, _ := fingerprintOf(p, action)
	return fingerprint
}

func fingerprintOf(p *page.Page, action schemas.Action) (string, *tickers) {
	digest := sha256.New()
	write := func(values ...any) { _ = json.NewEncoder(digest).Encode(values) }
	target := targetOf(p, action)
	far := newTickers(p, action)
	// A ref changes when the page draws the same control again, so its place in the words stands for it.
	destination := p.Node(action.ToRef)
	action.Ref, action.ToRef = "", ""
	if action.Sensitive {
		action.Text = ""
	}
	write(action, p.TabID, p.URL, p.Dialog)

	var dialog *schemas.Node
	if target != nil {
		dialog = p.Closest(target, dialogRoles...)
	}
	restlessEnd, marginEnd := 0, 0
	for i, node := range p.Nodes {
		if target == nil || !p.Contains(node, target) {
			if slices.Contains(restlessRoles, node.Role) {
				restlessEnd = max(restlessEnd, i+len(p.Subtree(node)))
			} else if slices.Contains(marginRoles, node.Role) {
				marginEnd = max(marginEnd, i+len(p.Subtree(node)))
			}
		}
		if i < restlessEnd {
			continue
		}
		if node == target || node == destination {
			write(node == target, node.Role, node.Href, node.Look)
		}
		if node.Form != nil || node.Value != "" || node.Filled || node.Checked != nil || node.Selected != nil {
			write(node.Form, node.Value, node.Filled, node.Checked, node.Selected, node.Pressed)
		}
		words := withoutClocks(page.Text(p.Nodes[i : i+1]))
		if i >= marginEnd && (dialog == nil || p.Contains(dialog, node)) {
			if words != "" {
				write(far.take(i, words))
			}
		} else if found := figures().FindAllString(words, -1); found != nil {
			write(far.take(i, strings.Join(found, " ")))
		}
	}
	return hex.EncodeToString(digest.Sum(nil)) + far.digests(), far
}

func withoutClocks(text string) string {
	if !strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "ust now") {
		return text
	}
	return strings.TrimSpace(strings.ReplaceAll(clocks().ReplaceAllString(text, ""), " ago", ""))
}
