package rows

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// sampleBytes is how much of a file decides its format, its separator and its header.
	sampleBytes = 256 << 10
	// maxRowBytes keeps a quote that is never closed, or a file that is no text, from filling the memory.
	maxRowBytes = 16 << 20
)

var extensions = []string{".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".tab", ".txt", ".md"}

// Reader reads files, folders and standard input.
type Reader struct {
	// Key is a field that rows are expected to have. It finds the header below a title, and names the field of a
	// row that is only a text.
	Key   string
	Stdin io.Reader
	// Except are files to pass over in a folder.
	Except []string

	// Files counts the files read so far, and Skipped those in folders whose type is not one of records.
	Files, Skipped int
}

// Read calls each for every row of a file, of a folder's files or, for "-", of standard input. A line that
// cannot be read is a row with a Fault.
func (r *Reader) Read(path string, each func(Row) error) error {
	if path == "-" {
		return r.read("stdin", r.Stdin, each)
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return r.readFile(path, filepath.Base(path), each)
	}
	return fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(path, name)
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			return fmt.Errorf("in %s: %w", path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || r.excepted(file):
			return nil
		case !slices.Contains(extensions, extensionOf(name)):
			r.Skipped++
			return nil
		}
		return r.readFile(file, name, each)
	})
}

func (r *Reader) excepted(path string) bool {
	return slices.ContainsFunc(r.Except, func(other string) bool { return SameFile(path, other) })
}

// SameFile says whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func extensionOf(name string) string { return strings.ToLower(filepath.Ext(name)) }

func (r *Reader) readFile(path, name string, each func(Row) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.read(name, file, each)
}

func (r *Reader) read(name string, raw io.Reader, each func(Row) error) error {
	r.Files++
	buffered := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), sampleBytes)
	sample, err := buffered.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", name, err)
	}
	if bytes.IndexByte(sample, 0) >= 0 {
		return fmt.Errorf("%s is not a text file: save it as CSV UTF-8 or JSONL, not compressed", name)
	}
	file := &source{name: name, key: r.Key, in: buffered, line: 1, each: each}
	// The first line's end decides, since a cell may hold line feeds.
	first, _, _ := bytes.Cut(sample, []byte("\n"))
	file.oldMac = len(first) == len(sample) || bytes.Contains(bytes.TrimRight(first, "\r"), []byte("\r"))
	return file.parse(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(sample)))
}

// source is one file being read. It holds the bytes that a parser has read ahead, to know each row's line.
type source struct {
	name, key string
	in        io.Reader
	// oldMac says that lines end in a carriage return alone.
	oldMac bool
	each   func(Row) error

	ahead        bytes.Buffer
	offset       int64
	line, number int
}

func (s *source) parse(sample string) error {
	extension := extensionOf(s.name)
	prose := extension == ".txt" || extension == ".md"
	start := strings.TrimSpace(sample)
	switch {
	case start == "":
		return nil
	case extension == ".csv" || extension == ".tsv" || extension == ".tab":
		return s.table(layoutOf(sample, s.key))
	case isLines(start, extension):
		return s.lines()
	case strings.Contains(extension, "json") || !prose && (start[0] == '{' || start[0] == '['):
		return s.document()
	}
	switch layout := layoutOf(sample, s.key); {
	case extension != ".md" && layout.keyed && (layout.width > 1 || !prose), !prose && layout.width > 1:
		return s.table(layout)
	case prose:
		return s.whole()
	}
	return fmt.Errorf("%s is neither JSON nor a table with the column %q: add a header line", s.name, s.key)
}

func (s *source) Read(into []byte) (int, error) {
	if s.ahead.Len() > maxRowBytes {
		return 0, fmt.Errorf("a record is longer than %d MB: check its quotes, or use JSONL", maxRowBytes>>20)
	}
	count, err := s.in.Read(into)
	for i := 0; s.oldMac && i < count; i++ {
		if into[i] == '\r' {
			into[i] = '\n'
		}
	}
	s.ahead.Write(into[:count])
	return count, err
}

// advance takes the bytes up to an offset, and gives them without the blank lines around, with their first line.
func (s *source) advance(offset int64) (raw []byte, line int, err error) {
	taken := s.ahead.Next(int(offset - s.offset))
	raw = bytes.TrimLeft(taken, "\r\n")
	line = s.line + bytes.Count(taken[:len(taken)-len(raw)], []byte("\n"))
	s.offset, s.line = offset, s.line+bytes.Count(taken, []byte("\n"))
	if !utf8.Valid(raw) {
		err = fmt.Errorf("%s line %d is not UTF-8: save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)", s.name, line)
	}
	return bytes.TrimRight(raw, "\r\n"), line, err
}

func (s *source) emit(line int, fields []Field, fault string) error {
	s.number++
	return s.each(Row{Source: s.name, Line: line, Number: s.number, Fields: fields, Fault: fault})
}

func (s *source) fail(err error) error { return fmt.Errorf("%s from line %d: %w", s.name, s.line, err) }

// whole reads a file that is one text.
func (s *source) whole() error {
	size, err := io.Copy(io.Discard, s)
	if err != nil {
		return s.fail(err)
	}
	text, _, err := s.advance(size)
	if err != nil {
		return err
	}
	return s.emit(0, []Field{Text(s.key, strings.ReplaceAll(string(text), "\r\n", "\n"))}, "")
}
