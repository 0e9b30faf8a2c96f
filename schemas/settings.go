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
