package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Settings are the variables of the environment, over those of the user's configuration file.
type Settings struct {
	file map[string]string
}

// Load reads the settings as they are now, so that a change applies without a restart.
func Load() (Settings, error) {
	_, file, err := readFile()
	return Settings{file: file}, err
}

// Get gives a variable's value, or "".
func (s Settings) Get(name string) string { return Over(getenv, s.Own)(name) }

// Over puts one source of variables over another. Where they name different providers, the lower one's address
// and model do not count, since that address must not get the other provider's key.
func Over(upper, lower func(string) string) func(string) string {
	return func(name string) string {
		if name == "JEV_ENDPOINT" || name == "JEV_MODEL" {
			chosen, standing := strings.TrimSpace(upper("JEV_PROVIDER")), strings.TrimSpace(lower("JEV_PROVIDER"))
			if chosen != "" && standing != "" && !strings.EqualFold(chosen, standing) {
				return upper(name)
			}
		}
		return cmp.Or(upper(name), lower(name))
	}
}

// Own gives a variable from the user's file alone. Safety settings are read so, since whoever starts a
// process chooses its environment.
func (s Settings) Own(name string) string { return ExpandHome(s.file[name]) }

// ParseConfidence reads a threshold, with a decimal point or comma. Its error calls it name.
func ParseConfidence(name, text string) (float64, error) {
	threshold, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	if inRange := threshold >= 0 && threshold <= 1; err != nil || !inRange {
		return 0, fmt.Errorf("%s is %q: set a number from 0 to 1, such as 0.55", name, text)
	}
	return threshold, nil
}

// ParseSwitch reads a setting that is on or off, and off when empty. Its error calls it name.
func ParseSwitch(name, text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "0", "false", "no", "off":
		return false, nil
	case "1", "true", "yes", "on":
		return true, nil
	}
	return false, fmt.Errorf("%s is %q: set 1 or 0", name, text)
}
