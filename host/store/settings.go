package store

import (
	"fmt"
	"slices"

	"jevbrowser/schemas"
)

// Sites lists the sites that the user has granted for good.
func (s *Store) Sites() ([]string, error) {
	return list(s, textField, "SELECT site FROM sites ORDER BY site")
}

// AddSite grants a site for good.
func (s *Store) AddSite(site string) error {
	return s.transact(statement{"INSERT OR IGNORE INTO sites VALUES (?)", []any{site}})
}

// RemoveSite takes a grant back.
func (s *Store) RemoveSite(site string) error {
	return s.transact(statement{"DELETE FROM sites WHERE site = ?", []any{site}})
}

// Profiles lists every browser profile that has ever connected.
func (s *Store) Profiles() ([]schemas.Profile, error) {
	return list(s, func(p *schemas.Profile) []any { return []any{&p.ID, &p.Name} }, "SELECT id, name FROM profiles")
}

// ProfileName gives a profile's lasting name. A new one is named after its browser, with a number from the second on.
func (s *Store) ProfileName(id, browser string) (string, error) {
	for number, name := 2, browser; ; number, name = number+1, fmt.Sprintf("%s %d", browser, number) {
		if err := s.transact(statement{"INSERT OR IGNORE INTO profiles VALUES (?, ?)", []any{id, name}}); err != nil {
			return "", err
		}
		profiles, err := s.Profiles()
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(profiles, func(p schemas.Profile) bool { return p.ID == id }); i >= 0 {
			return profiles[i].Name, nil
		}
	}
}
