package client

import (
	"context"

	"jevbrowser/schemas"
)

// Extract reads a page, or what a task has collected, as records. It clicks nothing.
func (c *Client) Extract(ctx context.Context, request schemas.ExtractRequest) (*schemas.Extraction, error) {
	return callAs[schemas.Extraction](ctx, c, "extract", &request, &request.Caller)
}
