package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/joho/godotenv"
)

// Settings are the variables of the environment, over those of the user's configuration file.
type Settings struct {
	file map[string]string
}

// Load reads the settings as they are now, so that a change applies without a restart.
func Load() (Settings, error) {
	file, err := godotenv.Read(File())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Settings{}, fmt.Errorf("cannot read %s: each line must be NAME=value", File())
	}
	return Settings{file: file}, nil
}

// Get gives a variable's value, or "".
func (s Settings) Get(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return s.file[name]
}

// Own gives a variable from the user's file alone. Safety settings are read so, since whoever starts a
// process chooses its environment.
func (s Settings) Own(name string) string { return s.file[name] }
