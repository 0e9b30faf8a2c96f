package reach

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"jevbrowser/e2e/rig"
	"jevbrowser/schemas"
)

func TestTheResultOfAPostIsNotReloaded(t *testing.T) {
	t.Parallel()
	site := rig.Serve(t, pages{
		"/":       `<form method="post" action="/result"><input type="hidden" name="n" value="1"><button>Show</button></form>`,
		"/result": `<script>report('loaded')</script><button onclick="report('more')">More</button>`,
	})
	refused := jev.Finish(t, schemas.Spec{Browser: schemas.BrowserExtension, URL: site.URL, Steps: steps{click("Show"), {Op: schemas.OpReload}}})
	rig.Stopped(t, refused, schemas.PageError)
	assert.Contains(t, refused.Message, "would send its form again")
	assert.Equal(t, schemas.NotExecuted, refused.History[1].Outcome)

	rig.Completed(t, jev.Patch(t, refused.ID, schemas.Spec{Steps: steps{click("More")}}))
	site.Expect(t, "loaded", "more")
}
