package survey

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"jevbrowser/host/provider"
	"jevbrowser/host/records"
	"jevbrowser/host/records/rows"
)

// keepFor is how long the folder keeps a file after its last change.
const keepFor = 30 * 24 * time.Hour

// mark is an answer in the little room that hundreds of thousands of them allow: both numbers in ten-thousandths.
type mark struct {
	// value is a choice's place among its options, a score, or the probability of yes.
	value, sureness int32
}

const markScale = 1e4

func markOf(question provider.Question, answer provider.Answer) mark {
	value := answer.Noul + answer.Score
	if question.Type == provider.Choice {
		value = float64(slices.IndexFunc(question.Options, func(o provider.Option) bool { return o.Key == answer.Choice }))
	}
	return mark{int32(math.Round(value * markScale)), int32(math.Round(records.Confidence(question, answer) * markScale))}
}

func (m mark) number() float64     { return float64(m.value) / markScale }
func (m mark) confidence() float64 { return float64(m.sureness) / markScale }

// label is the answer's place in labelsOf.
func (m mark) label() int { return int(math.Round(m.number())) }

// journal holds the answers to one job, and appends each to a file as it comes, so that no later run pays for it
// again. The file holds no record's text.
type journal struct {
	job  records.Job
	path string

	mu    sync.Mutex
	marks map[digest][]mark
}

// fileFor names a file after everything that its content depends on.
func fileFor(folder, extension string, identity ...any) string {
	sum := sha256.Sum256(rows.Encode(identity))
	return filepath.Join(folder, hex.EncodeToString(sum[:12])+extension)
}

// openJournal reads the earlier answers about this survey's records. The file may hold those of many other inputs.
func (s *Survey) openJournal(job records.Job) (*journal, error) {
	options := s.options
	j := &journal{
		job: job, marks: map[digest][]mark{},
		path: fileFor(options.Folder, ".answers", options.Provider.URL, options.Provider.Model, job.State(), job.Questions),
	}
	file, err := os.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	for record := range s.spool.all() {
		j.marks[record.digest()] = nil
	}
	lines := bufio.NewScanner(file)
	for !options.Fresh && lines.Scan() {
		j.load(lines.Text())
	}
	return j, lines.Err()
}

// load passes over a line that a killed run left unfinished.
func (j *journal) load(line string) {
	words := strings.Fields(line)
	if len(words) != 2+2*len(j.job.Questions) || words[len(words)-1] != "." {
		return
	}
	sum, err := hex.DecodeString(words[0])
	if err != nil || len(sum) != len(digest{}) {
		return
	}
	if _, wanted := j.marks[digest(sum)]; !wanted {
		return
	}
	marks := make([]mark, len(j.job.Questions))
	for q, question := range j.job.Questions {
		value, valueErr := strconv.ParseUint(words[1+2*q], 10, 31)
		sureness, surenessErr := strconv.ParseUint(words[2+2*q], 10, 31)
		marks[q] = mark{int32(value), int32(sureness)}
		if valueErr != nil || surenessErr != nil || marks[q].label() >= max(len(question.Options), 2) {
			return
		}
	}
	j.marks[digest(sum)] = marks
}

// get gives a record's answers, or nil.
func (j *journal) get(record digest) []mark {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.marks[record]
}

// add saves the answers of one request.
func (j *journal) add(out io.Writer, results []records.Result) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	lines := []byte("\n")
	for _, result := range results {
		if result.Err != nil {
			continue
		}
		marks := make([]mark, len(result.Answers))
		lines = hex.AppendEncode(lines, []byte(result.Key))
		for q, answer := range result.Answers {
			marks[q] = markOf(j.job.Questions[q], answer)
			lines = fmt.Appendf(lines, " %d %d", marks[q].value, marks[q].sureness)
		}
		lines = append(lines, " .\n"...)
		j.marks[digest([]byte(result.Key))] = marks
	}
	_, err := out.Write(lines)
	return err
}

// prepareFolder makes the folder, and removes what earlier surveys left there long ago.
func prepareFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	files, err := os.ReadDir(folder)
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			os.Remove(filepath.Join(folder, file.Name()))
		}
	}
	return err
}
