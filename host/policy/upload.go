package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"jevbrowser/host/config"
	"jevbrowser/schemas"
)

// MaxUploadBytes is the size of the largest file that can be uploaded.
const MaxUploadBytes = 25 << 20

// ReadUpload reads a file that a task may hand to a page.
func ReadUpload(path string) (*schemas.Upload, error) {
	data, err := readAllowed(path)
	if err != nil {
		return nil, fmt.Errorf("cannot upload %q: %w", path, err)
	}
	kind, _, _ := strings.Cut(cmp.Or(mime.TypeByExtension(filepath.Ext(path)), http.DetectContentType(data)), ";")
	return &schemas.Upload{Name: filepath.Base(path), Type: kind, Data: data}, nil
}

func readAllowed(path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		return nil, errors.New("the path must be absolute")
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkVisible(path), checkVisible(resolved), checkNotPrivate(resolved)); err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(resolved, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxUploadBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d MiB", info.Size(), MaxUploadBytes>>20)
	}
	return io.ReadAll(io.LimitReader(file, info.Size()))
}

func checkVisible(path string) error {
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		if strings.HasPrefix(name, ".") && name != "." && name != ".." {
			return fmt.Errorf("%s is hidden, and hidden files and folders often hold keys; copy the file to a visible folder", name)
		}
	}
	return nil
}

// checkNotPrivate compares files and not their paths, which may differ in case or by a link.
func checkNotPrivate(path string) error {
	home, _ := os.UserHomeDir()
	places := []string{string(config.Data()), config.File(), "/proc", "/sys", "/dev", "/etc"}
	// macOS hides this folder, where browsers keep their profiles, without a dot.
	for _, name := range [...]string{"Application Support", "Keychains", "Cookies"} {
		places = append(places, filepath.Join(home, "Library", name))
	}
	for _, place := range places {
		private, err := os.Stat(place)
		if err != nil {
			continue
		}
		for at := path; at != filepath.Dir(at); at = filepath.Dir(at) {
			if info, err := os.Stat(at); err == nil && os.SameFile(info, private) {
				return fmt.Errorf("%s holds JEV's or the system's own data; copy the file to another folder", place)
			}
		}
	}
	return nil
}
