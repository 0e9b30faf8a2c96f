package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?([\w.]+)\s*[=:]`)
	plainValue = regexp.MustCompile(`^[\w.:/@+=-]+$`)
)

// parse lets a value start with $HOME, which the parser would read as empty: it knows only the text's own variables.
func parse(text string) (map[string]string, error) {
	variables, err := godotenv.Unmarshal("HOME=~\n" + text)
	if variables["HOME"] == "~" {
		delete(variables, "HOME")
	}
	return variables, err
}

// readFile gives the configuration's text and its variables. A file that is not there has none.
func readFile() (string, map[string]string, error) {
	content, err := os.ReadFile(File())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n" // without it, the parser accepts a last line that assigns nothing
	}
	variables, parseErr := parse(text)
	if err != nil || parseErr != nil {
		// The parser's own message quotes the file, keys and all.
		return "", nil, fmt.Errorf("cannot read %s: each line must be NAME=value", File())
	}
	return text, variables, nil
}

// Save sets variables in the user's file, and removes those whose value is "". Every other line stays as it is.
func Save(changes map[string]string) error {
	text, wanted, err := readFile()
	if err != nil {
		return err
	}
	var edited strings.Builder
	for line := range strings.Lines(text) {
		if name := assignment.FindStringSubmatch(line); name != nil {
			if _, changed := changes[name[1]]; changed {
				continue
			}
		}
		edited.WriteString(line)
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		value := changes[name]
		if wanted[name] = value; value == "" {
			delete(wanted, name)
			continue
		}
		if !plainValue.MatchString(value) {
			value = "'" + value + "'"
		}
		fmt.Fprintf(&edited, "%s=%s\n", name, value)
	}
	if got, err := parse(edited.String()); err != nil || !maps.Equal(got, wanted) {
		return fmt.Errorf("%s would not read back as it should, so it is unchanged: edit it by hand", File())
	}
	return writeFile(edited.String())
}

func writeFile(text string) error {
	path := File()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into a folder of dotfiles stays a link
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The new file inherits the old one's mode.
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return renameio.WriteFile(path, []byte(text), 0o600)
}
