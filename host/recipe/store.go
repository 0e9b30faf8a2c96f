package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"jevbrowser/host/lazy"
	"jevbrowser/host/page"
	"jevbrowser/schemas"
)

const (
	extension    = ".json"
	formerSuffix = ".previous"
)

var safeName = lazy.Regexp(`^[\pL\pN][\pL\pN\pM._-]{0,59}$`)

// CheckName refuses a name that could not be a file's, or would lead out of the folder.
func CheckName(name string) error {
	if !safeName().MatchString(name) {
		return fmt.Errorf("%q cannot name a recipe; use up to 60 letters, digits, dots, dashes and underscores, "+
			"with a letter or digit first", page.Clip(name, 80))
	}
	return nil
}

// Store keeps each recipe as a JSON file in Dir.
type Store struct{ Dir string }

// Path gives the file of a recipe.
func (s Store) Path(name string) string { return filepath.Join(s.Dir, name+extension) }

// Describe gives a recipe as a line of a list.
func (s Store) Describe(name string, r *schemas.Recipe) schemas.SavedRecipe {
	line := schemas.SavedRecipe{Name: name, Path: s.Path(name), Steps: len(r.Steps), Parameters: []string{}}
	for _, parameter := range r.Parameters {
		line.Parameters = append(line.Parameters, parameter.Label)
	}
	return line
}

// Save writes a recipe at once or not at all. The one that it replaces stays beside it, since it may hold edits.
func (s Store) Save(name string, r *schemas.Recipe) error {
	if err := errors.Join(CheckName(name), validate(r)); err != nil {
		return err
	}
	data, err := Encode(r)
	if err != nil {
		return err
	}
	if len(data) > schemas.MaxFileBytes {
		return fmt.Errorf("recipe %q would be larger than %d MB; split the task", name, schemas.MaxFileBytes>>20)
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	path := s.Path(name)
	if former, err := os.ReadFile(path); err == nil && string(former) != string(data) {
		if err := renameio.WriteFile(path+formerSuffix, former, 0o600); err != nil {
			return err
		}
	}
	return renameio.WriteFile(path, data, 0o600)
}

// Load reads a recipe. An error names the file and the place in it.
func (s Store) Load(name string) (*schemas.Recipe, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	file, err := os.Open(s.Path(name))
	if err != nil {
		return nil, s.explain(name, err)
	}
	defer file.Close()
	r := new(schemas.Recipe)
	if err = schemas.DecodeFile(file, r); err == nil {
		err = validate(r)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return r, nil
}

// List gives the names of the saved recipes, sorted.
func (s Store) List() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && !entry.IsDir() && CheckName(name) == nil {
			names = append(names, name)
		}
	}
	return names, nil
}

// Remove deletes a recipe and its former version.
func (s Store) Remove(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if err := os.Remove(s.Path(name)); err != nil {
		return s.explain(name, err)
	}
	return os.RemoveAll(s.Path(name) + formerSuffix)
}

func (s Store) explain(name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	names, _ := s.List()
	if len(names) == 0 {
		return fmt.Errorf("there is no recipe %q, and none is saved yet", name)
	}
	return fmt.Errorf("there is no recipe %q; the saved ones are %s", name, page.Clip(strings.Join(names, ", "), 1000))
}
