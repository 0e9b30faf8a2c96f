package schemas

// ProviderSettings say how to reach Jev. A client sends its own with each task; they stay in memory.
type ProviderSettings struct {
	// Name is typesafe, openrouter, vercel, cloudflare or custom. It is empty when no provider is set up.
	Name string `json:"name,omitempty"`
	// URL is the full address that requests go to.
	URL       string `json:"url,omitempty"`
	Key       string `json:"key,omitempty"`
	Model     string `json:"model,omitempty"`
	TimeoutMs int    `json:"timeoutMs,omitempty"`
}

// Configured says whether Jev can be asked.
func (p ProviderSettings) Configured() bool { return p.Name != "" }

// TextModelSettings say how to reach an OpenAI-compatible chat model, which writes what Jev cannot.
type TextModelSettings struct {
	// URL is the full address of chat completions. It is empty when no text model is set up.
	URL       string `json:"url,omitempty"`
	Key       string `json:"key,omitempty"`
	Model     string `json:"model,omitempty"`
	TimeoutMs int    `json:"timeoutMs,omitempty"`
}

// Usage is what model requests cost.
type Usage struct {
	Requests    int     `json:"requests"`
	InputTokens int     `json:"inputTokens"`
	Cost        float64 `json:"reportedCost"`
}

// Add counts more requests in.
func (u *Usage) Add(more Usage) {
	u.Requests += more.Requests
	u.InputTokens += more.InputTokens
	u.Cost += more.Cost
}

// LoopOptions are the optional parts of deciding with Jev. The zero value has them all off.
type LoopOptions struct {
	// Sieve has Jev judge a long page's text block by block, and leaves out the blocks that do not matter.
	Sieve bool `json:"sieve,omitempty"`
	// SieveThreshold is the belief below which a block is left out, and SieveBlocks the most that are kept.
	SieveThreshold *float64 `json:"sieveThreshold,omitempty"`
	SieveBlocks    int      `json:"sieveBlocks,omitempty"`
	// CheckActions has Jev judge after each action whether it did what it was meant to.
	CheckActions bool `json:"checkActions,omitempty"`
	// TextModel, when set, writes a value that the goal implies and the caller has not given.
	TextModel TextModelSettings `json:"textModel,omitzero"`
}

// The sieve's settings where LoopOptions has none.
const (
	DefaultSieveThreshold = 0.25
	DefaultSieveBlocks    = 12
)
