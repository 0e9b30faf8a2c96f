package research

import (
	"regexp"
	"slices"
	"strings"
)

var (
	email   = regexp.MustCompile(`[\p{L}\d._%+-]+@[\p{L}\d-]+(\.[\p{L}\d-]+)*\.\p{L}{2,}`)
	address = regexp.MustCompile(`(?i)https?://[^\s<>"']*[^\s<>"'.,;:!?)\]]`)
	// phone wants a country code, an area code in brackets or three groups, so that prices and dates do not match.
	phone = regexp.MustCompile(`\+\d(?:[ ().-]{0,2}\d){7,14}|\(\d{2,5}\) ?\d{3,4}[ .-]?\d{3,4}|\b\d{3,5}[ .-]\d{3}[ .-]\d{4}\b`)
)

// withoutContacts keeps from the model what it does not need to classify an item.
func withoutContacts(text string) string {
	return phone.ReplaceAllString(email.ReplaceAllString(address.ReplaceAllString(text, "[address]"), "[email]"), "[phone]")
}

// Contacts are the ways of getting in touch that an item shows.
type Contacts struct {
	Emails []string `json:"emails"`
	Phones []string `json:"phones"`
	URLs   []string `json:"urls"`
}

// contactsOf looks through every text of an item, those that follow-ups added too.
func contactsOf(item Item) Contacts {
	var texts []string
	mapTexts(item.get("@this").Value(), func(text string) string {
		texts = append(texts, text)
		return text
	})
	all := strings.Join(texts, "\n")
	once := func(found []string) []string {
		slices.Sort(found)
		return append([]string{}, slices.Compact(found)...)
	}
	words := address.ReplaceAllString(all, " ")
	phones := phone.FindAllString(words, -1)
	for _, listed := range item.get("phones").Array() {
		phones = append(phones, listed.String())
	}
	return Contacts{once(email.FindAllString(words, -1)), once(phones), once(address.FindAllString(all, -1))}
}

// mapTexts changes every text of a decoded JSON value in place.
func mapTexts(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i := range value {
			value[i] = mapTexts(value[i], change)
		}
	case map[string]any:
		for name := range value {
			value[name] = mapTexts(value[name], change)
		}
	}
	return value
}
