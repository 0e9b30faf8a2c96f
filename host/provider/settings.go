package provider

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"jevbrowser/schemas"
)

// The providers' names, as JEV_PROVIDER takes them.
const (
	TypeSafe   = "typesafe"
	OpenRouter = "openrouter"
	Vercel     = "vercel"
	Cloudflare = "cloudflare"
	Custom     = "custom"
)

// route is what differs between providers.
type route struct {
	name, title, keyVariable, url, model string
}

// routes are in the order of preference: a key that only Jev uses comes before one that serves other ends too.
var routes = []route{
	{TypeSafe, "TypeSafe", "TYPESAFE_API_KEY", "https://api.typesafe.ai" + typeSafePath, "jev-latest"},
	{OpenRouter, "OpenRouter", "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1/systemone", "typesafe/jev-1.13"},
	{Vercel, "Vercel", "AI_GATEWAY_API_KEY", "https://ai-gateway.vercel.sh/typesafe/v1/systemone", "typesafe-ai/jev"},
	{Cloudflare, "Cloudflare", "CLOUDFLARE_API_TOKEN", "https://api.cloudflare.com/client/v4/accounts/{account}/ai/run", "typesafe/jev"},
	{Custom, "the server at JEV_ENDPOINT", "JEV_API_KEY", "", "jev-latest"},
}

const typeSafePath = "/v1/systemone"

// ErrNotConfigured is for callers that cannot go on without a provider.
var ErrNotConfigured = errors.New("no Jev provider is set up: set TYPESAFE_API_KEY, OPENROUTER_API_KEY, " +
	"AI_GATEWAY_API_KEY, CLOUDFLARE_API_TOKEN or JEV_ENDPOINT, or run `jev configure`")

func routeNamed(name string) (route, bool) {
	at := slices.IndexFunc(routes, func(r route) bool { return r.name == name })
	if at < 0 {
		return route{title: name}, false
	}
	return routes[at], true
}

// KeyVariable names the variable that holds a provider's key, or gives "" for an unknown provider.
func KeyVariable(name string) string {
	r, _ := routeNamed(name)
	return r.keyVariable
}

// variables reads settings without the space that pasting leaves around them.
type variables func(string) string

// first gives the first of the variables that is set.
func (get variables) first(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(get(name)); value != "" {
			return value
		}
	}
	return ""
}

// Resolve picks the provider that JEV_PROVIDER names, else the server at JEV_ENDPOINT, else the first whose key
// is set. It gives the zero value when there is none.
func Resolve(get func(string) string) (schemas.ProviderSettings, error) {
	vars := variables(get)
	r, key, err := vars.choose()
	if err != nil || r.name == "" {
		return schemas.ProviderSettings{}, err
	}
	address, addressErr := vars.address(r, key)
	timeout, timeoutErr := vars.timeoutMs()
	if err := errors.Join(addressErr, timeoutErr, checkKey(r.keyVariable, key)); err != nil {
		return schemas.ProviderSettings{}, err
	}
	model := vars.first("JEV_MODEL")
	if r.name == TypeSafe {
		model = vars.first("JEV_MODEL", "TYPESAFE_MODEL", "TYPESAFE_DEFAULT_MODEL")
	}
	return schemas.ProviderSettings{Name: r.name, URL: address, Key: key, Model: cmp.Or(model, r.model), TimeoutMs: timeout}, nil
}

func (get variables) choose() (route, string, error) {
	name := strings.ToLower(get.first("JEV_PROVIDER"))
	if name == "" {
		name = get.implied()
	}
	r, known := routeNamed(cmp.Or(name, TypeSafe))
	if !known {
		return route{}, "", fmt.Errorf("JEV_PROVIDER is %q: use typesafe, openrouter, vercel, cloudflare or custom", name)
	}
	key, err := get.key(r)
	switch {
	case err != nil:
		return route{}, "", err
	case key != "" || r.name == Custom:
		return r, key, nil
	case name == "":
		return route{}, "", nil
	}
	return route{}, "", fmt.Errorf("JEV_PROVIDER is %s, but %s is not set", name, r.keyVariable)
}

// implied names the provider that the variables point to. With none, a key file in the usual place may remain.
func (get variables) implied() string {
	switch {
	case get.first("JEV_ENDPOINT") != "":
		return Custom
	case get.first("TYPESAFE_API_KEY", "TYPESAFE_AI_API_KEY", "JEV_KEY_FILE") != "":
		return TypeSafe
	case get.first("OPENROUTER_API_KEY") != "":
		return OpenRouter
	case get.first("AI_GATEWAY_API_KEY") != "":
		return Vercel
	case get.first("CLOUDFLARE_API_TOKEN") != "" && get.first("CLOUDFLARE_ACCOUNT_ID") != "":
		return Cloudflare
	}
	return ""
}

func (get variables) key(r route) (string, error) {
	if r.name != TypeSafe {
		return get.first(r.keyVariable), nil
	}
	if key := get.first(r.keyVariable, "TYPESAFE_AI_API_KEY"); key != "" {
		return key, nil
	}
	home, named := get.first("HOME", "USERPROFILE"), get.first("JEV_KEY_FILE")
	if named == "" && home == "" {
		return "", nil
	}
	path := cmp.Or(named, "~/.config/typesafe/key")
	if inHome, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(home, inHome)
	}
	content, err := os.ReadFile(path)
	key := strings.TrimSpace(strings.TrimPrefix(string(content), "\uFEFF"))
	switch {
	case err != nil && (named != "" || !errors.Is(err, fs.ErrNotExist)):
		return "", fmt.Errorf("cannot read the key file: %w", err)
	case key == "" && named != "":
		return "", fmt.Errorf("JEV_KEY_FILE names %s, which is empty: put the TypeSafe key in it", path)
	}
	return key, nil
}

func (get variables) address(r route, key string) (string, error) {
	if endpoint := get.first("JEV_ENDPOINT"); endpoint != "" {
		return endpoint, checkAddress("JEV_ENDPOINT", endpoint, key)
	}
	base, account := get.first("TYPESAFE_BASE_URL"), get.first("CLOUDFLARE_ACCOUNT_ID")
	switch {
	case r.name == Custom:
		return "", errors.New("JEV_PROVIDER is custom, but JEV_ENDPOINT is not set: give the server's full address")
	case r.name == Cloudflare && account == "":
		return "", errors.New("JEV_PROVIDER is cloudflare, but CLOUDFLARE_ACCOUNT_ID is not set")
	case r.name == TypeSafe && base != "":
		return withPath(base, typeSafePath), checkAddress("TYPESAFE_BASE_URL", base, key)
	}
	return strings.Replace(r.url, "{account}", url.PathEscape(account), 1), nil
}

// withPath completes a base address, which may already end in the first part of the path, or in all of it.
func withPath(base, path string) string {
	base = strings.TrimRight(base, "/")
	for end := len(path); end > 0; end = strings.LastIndex(path[:end], "/") {
		if strings.HasSuffix(base, path[:end]) {
			return base + path[end:]
		}
	}
	return base + path
}

// ResolveText reads the settings of the optional text model. It gives the zero value when none is set up.
func ResolveText(get func(string) string) (schemas.TextModelSettings, error) {
	vars := variables(get)
	// The variables of one tool are never mixed with another's, which could send a key to the wrong server.
	for _, names := range [][3]string{
		{"JEV_TEXT_BASE_URL", "JEV_TEXT_API_KEY", "JEV_TEXT_MODEL"},
		{"TEXT_MODEL_BASE_URL", "TEXT_MODEL_API_KEY", "TEXT_MODEL"},
	} {
		base, key, model := vars.first(names[0]), vars.first(names[1]), vars.first(names[2])
		if base == "" && key == "" && model == "" {
			continue
		}
		if base == "" || model == "" {
			return schemas.TextModelSettings{}, fmt.Errorf("the text model needs both %s and %s", names[0], names[2])
		}
		timeout, err := vars.timeoutMs()
		if err := errors.Join(err, checkAddress(names[0], base, key), checkKey(names[1], key)); err != nil {
			return schemas.TextModelSettings{}, err
		}
		return schemas.TextModelSettings{URL: withPath(base, "/chat/completions"), Key: key, Model: model, TimeoutMs: timeout}, nil
	}
	return schemas.TextModelSettings{}, nil
}

func (get variables) timeoutMs() (int, error) {
	text := get.first("JEV_TIMEOUT_MS")
	if text == "" {
		return 0, nil
	}
	ms, err := strconv.ParseInt(text, 10, 32)
	if err != nil || ms <= 0 {
		return 0, fmt.Errorf("JEV_TIMEOUT_MS is %q: give a whole number of milliseconds above 0", text)
	}
	return int(ms), nil
}

// checkAddress never repeats the address, which may hold a credential.
func checkAddress(variable, address, key string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return fmt.Errorf("%s must be a full address that starts with https:// or http://", variable)
	}
	if parsed.Scheme == "http" && key != "" && !isNearby(parsed.Hostname()) {
		return fmt.Errorf("%s would send the key over the internet unencrypted: use https://", variable)
	}
	return nil
}

// isNearby says whether a host is this machine or on a private network.
func isNearby(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate()
	}
	return !strings.Contains(host, ".") || slices.Contains([]string{".localhost", ".local", ".internal"}, filepath.Ext(host))
}

func checkKey(variable, key string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("the key (%s) holds a space, a line break or a character outside ASCII: copy it again", variable)
	}
	return nil
}
