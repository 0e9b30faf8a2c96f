package research

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"jevbrowser/host/policy"
	"jevbrowser/host/records"
	"jevbrowser/schemas"
)

// Config is a research file.
type Config struct {
	Queries     []Query         `json:"queries"`
	Goal        string          `json:"goal"`
	Subtask     string          `json:"subtask"`
	Plan        string          `json:"plan"`
	MaxSteps    int             `json:"maxSteps"`
	Tools       map[string]Tool `json:"tools"`
	FollowUps   []FollowUp      `json:"followUps"`
	Profile     *Profile        `json:"profile"`
	ProfilePath string          `json:"profilePath"`
	// MaxItems is the most items in one request to classify.
	MaxItems     int  `json:"maxItems"`
	MaxTextChars int  `json:"maxTextChars"`
	EnrichKept   bool `json:"enrichKept"`

	// Unknown names the first field that has no meaning here, or is "".
	Unknown string `json:"-"`
}

// Query is a page to start from. In the file it may be just its address.
type Query struct {
	URL      string `json:"url"`
	Goal     string `json:"goal"`
	Subtask  string `json:"subtask"`
	MaxSteps int    `json:"maxSteps"`
}

// Tool is a script for the page.
type Tool struct {
	Path        string          `json:"path"`
	Source      string          `json:"source"`
	Description string          `json:"description"`
	Config      json.RawMessage `json:"config"`
	// Collect says that its result is a list of items.
	Collect  bool  `json:"collect"`
	ReadOnly *bool `json:"readOnly"`
}

// FollowUp runs tools on the pages that an item links to.
type FollowUp struct {
	Name         string   `json:"name"`
	TargetField  string   `json:"targetField"`
	OutputField  string   `json:"outputField"`
	Tools        []string `json:"tools"`
	AllowedHosts []string `json:"allowedHosts"`
	MaxTargets   *int     `json:"maxTargets"`
	When         struct {
		Always     bool     `json:"always"`
		MissingAny []string `json:"missingAny"`
		PresentAny []string `json:"presentAny"`
	} `json:"when"`
}

// UnmarshalJSON takes an address or an object.
func (q *Query) UnmarshalJSON(data []byte) error {
	type plain Query
	if data[0] == '"' {
		return json.Unmarshal(data, &q.URL)
	}
	return json.Unmarshal(data, (*plain)(q))
}

// UnmarshalJSON fills in the defaults.
func (c *Config) UnmarshalJSON(data []byte) (err error) {
	type plain Config
	c.MaxSteps, c.MaxItems, c.MaxTextChars = 20, 20, 2000
	c.Unknown, err = records.DecodeSpec(data, (*plain)(c))
	return err
}

// Load reads a research file with the files that it names, and checks it. Read decodes a JSON file.
func Load(path string, read func(path string, into any) error) (*Config, error) {
	c := &Config{}
	if err := read(path, c); err != nil {
		return nil, err
	}
	beside := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(filepath.Dir(path), name)
	}
	if c.ProfilePath != "" {
		c.Profile = &Profile{}
		if err := read(beside(c.ProfilePath), c.Profile); err != nil {
			return nil, err
		}
	}
	for id, tool := range c.Tools {
		if tool.Path != "" {
			source, err := os.ReadFile(beside(tool.Path))
			if err != nil {
				return nil, fmt.Errorf("%s: the tool %q: %w", path, id, err)
			}
			tool.Source = string(source)
			c.Tools[id] = tool
		}
	}
	if err := c.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *Config) check() error {
	switch {
	case len(c.Queries) == 0:
		return errors.New("queries must list at least one address")
	case c.Profile == nil:
		return errors.New("give a profile or a profilePath, with the dimensions to classify by")
	case c.MaxSteps < 1 || c.MaxItems < 1 || c.MaxTextChars < 1:
		return errors.New("maxSteps, maxItems and maxTextChars must be above 0")
	}
	for i, query := range c.Queries {
		if err := policy.CheckURL(query.URL); err != nil {
			return fmt.Errorf("queries[%d]: %w", i, err)
		}
	}
	for i, followUp := range c.FollowUps {
		if err := c.checkFollowUp(followUp); err != nil {
			return fmt.Errorf("followUps[%d]: %w", i, err)
		}
	}
	return cmp.Or(schemas.CheckTools(c.pageTools(&FollowUp{Tools: slices.Collect(maps.Keys(c.Tools))}, false)), c.Profile.prepare())
}

func (c *Config) checkFollowUp(f FollowUp) error {
	if f.TargetField == "" || len(f.Tools) == 0 || f.MaxTargets != nil && *f.MaxTargets < 0 {
		return errors.New("it needs a targetField and tools, and no negative maxTargets")
	}
	for _, id := range f.Tools {
		if _, known := c.Tools[id]; !known {
			return fmt.Errorf("there is no tool %q", id)
		}
	}
	for _, host := range f.hosts() {
		if host == "" || strings.ContainsAny(host, "/:* ") {
			return fmt.Errorf("allowedHosts takes bare names such as example.com, not %q", host)
		}
	}
	_, err := policy.NewScope("", f.sites())
	return err
}

// Allow confirms, for this run, that a tool may run although it is not declared read-only.
func (c *Config) Allow(id string) error {
	tool, known := c.Tools[id]
	if !known {
		return fmt.Errorf("there is no tool %q", id)
	}
	tool.ReadOnly = new(true)
	c.Tools[id] = tool
	return nil
}

// pageTools gives a query's tools, or with a follow-up its own. In a browser where nobody is signed in, a tool that
// the file gives a reading job counts as read-only for that job, unless the file says otherwise.
func (c *Config) pageTools(f *FollowUp, isolated bool) (tools []schemas.PageTool) {
	for _, id := range slices.Sorted(maps.Keys(c.Tools)) {
		tool := c.Tools[id]
		readOnly := *cmp.Or(tool.ReadOnly, new(isolated && (tool.Collect || f != nil)))
		// A follow-up's tool that would only stop a query is not offered there.
		offered := tool.Collect || readOnly || !slices.ContainsFunc(c.FollowUps, func(f FollowUp) bool { return slices.Contains(f.Tools, id) })
		if f == nil && offered || f != nil && slices.Contains(f.Tools, id) {
			tools = append(tools, schemas.PageTool{ID: id, Description: tool.Description, Source: tool.Source, Config: tool.Config, ReadOnly: readOnly})
		}
	}
	return tools
}

// checkConfirmed refuses a run that could only stop at each page, for a tool that it cannot do without.
func (c *Config) checkConfirmed(isolated bool) error {
	needed := slices.DeleteFunc(c.pageTools(nil, isolated), func(tool schemas.PageTool) bool { return !c.Tools[tool.ID].Collect })
	for _, f := range c.FollowUps {
		needed = append(needed, c.pageTools(&f, isolated)...)
	}
	for _, tool := range needed {
		if !tool.ReadOnly {
			return fmt.Errorf(`the tool %q is not declared read-only: give it "readOnly": true, or confirm it with --allow-tool %[1]s`, tool.ID)
		}
	}
	return nil
}

func (f FollowUp) hosts() []string {
	hosts := make([]string, len(f.AllowedHosts))
	for i, host := range f.AllowedHosts {
		hosts[i] = strings.TrimLeft(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(host)), "*."), ".")
	}
	return hosts
}

// sites puts the allowed hosts in a task's scope, so that one may redirect to another.
func (f FollowUp) sites() (sites []string) {
	for _, host := range f.hosts() {
		if _, err := netip.ParseAddr(host); err != nil && strings.Contains(host, ".") {
			sites = append(sites, host, "*."+host)
		}
	}
	return sites
}

// pattern matches the addresses at the allowed hosts and their subdomains.
func (f FollowUp) pattern() string {
	hosts := f.hosts()
	for i := range hosts {
		hosts[i] = regexp.QuoteMeta(hosts[i])
	}
	return `(?i)^https?://([a-z0-9_-]+\.)*(` + strings.Join(hosts, "|") + `)(:\d+)?([/?#]|$)`
}
