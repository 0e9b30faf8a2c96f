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
func (s Settings) Get(name string) string {
	return cmp.Or(getenv(name), s.Own(name))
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
