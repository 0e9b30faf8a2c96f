package policy

import (
	"strings"

	"jevbrowser/host/lazy"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

var (
	signInHost  = lazy.Regexp(`^(log[io]n|sign-?[io]n|sso|auth\d?|oauth2?|idp?|accounts|identity|passport|adfs|sts)[.-]`)
	signInPath  = lazy.Regexp(`[/_.-]((service)?log[_-]?[io]n|sign[_-]?[io]n|sso|saml2?|oauth2?|oidc|openid|auth|authori[sz]e|authenticate|sessions?/new|anmeld(en|ung)|connexion|iniciar-sesion|accedi|inloggen)($|[/_.;-])`)
	signInQuery = lazy.Regexp(`(^|&)(samlrequest|response_type|openid\.mode)=`)
)

// LooksLikeSignIn says whether an address has the shape of a sign-in page. It is all that is known of a
// page outside the scope.
func LooksLikeSignIn(address string) bool {
	site, err := parseOrigin(address)
	if err != nil {
		return false
	}
	_, _, rest := splitAddress(strings.ToLower(address))
	path, query, _ := strings.Cut(rest, "?")
	subdomain := strings.TrimSuffix(site.host, site.site())
	return signInHost().MatchString(subdomain) || signInPath().MatchString(path) || signInQuery().MatchString(query)
}

// SignInWall says whether the page offers little but signing in. A sign-in box beside other content is
// no wall, nor is a form that sets a new password.
func SignInWall(p *page.Page) bool {
	const maxOtherFields, maxControls = 2, 25
	if p.Outside {
		return LooksLikeSignIn(p.URL)
	}
	var passwords, codes, fields, controls int
	for _, node := range p.Nodes {
		if node.Kind != schemas.KindControl || p.BehindModal(node) {
			continue
		}
		controls++
		switch {
		case node.Private == "password":
			passwords++
		case node.Private == "code":
			codes++
		case node.Role == "textbox":
			fields++
		}
	}
	if passwords > 1 || fields > maxOtherFields {
		return false
	}
	if LooksLikeSignIn(p.URL) {
		return passwords+codes+fields > 0
	}
	return passwords == 1 && controls <= maxControls
}
