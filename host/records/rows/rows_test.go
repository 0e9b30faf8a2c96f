package rows_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"jevbrowser/host/records/rows"
)

func read(t *testing.T, name, content string) (got []string, err error) {
	path := "-"
	if name != "-" {
		path = filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	err = (&rows.Reader{Key: "text", Stdin: strings.NewReader(content)}).Read(path, func(row rows.Row) error {
		if row.Fault != "" {
			got = append(got, fmt.Sprint("line ", row.Line, ": ", row.Fault[:15]))
		} else {
			got = append(got, rows.String(row.Get("id"))+"="+rows.String(row.Get("text")))
		}
		return nil
	})
	return got, err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("id\ttext\r\n1\tSlow, très\r\n2\tFine\r\n")
	require.NoError(t, err)
	const first, second = `{"id":1,"text":"Slow, très"}`, `{"id":"2","Text":"Fine"}`
	for name, content := range map[string]string{
		"plain.csv":      "id,text\n1,\"Slow, très\"\n2,Fine",
		"excel.CSV":      "\uFEFFID; Text \r\n1;Slow, très\r\n;\r\n\r\n2;Fine\r\n",
		"sep.csv":        "sep=;\nid;text\n1;Slow, très\n2;Fine\n",
		"title.csv":      "Tickets, March,\nExported,today\n,\nid,text,\n1, \"Slow, très\",\nid,text,\n2,Fine\n",
		"title-word.csv": "Text\nid,text\n1,\"Slow, très\"\n2,Fine\n",
		"mac.csv":        "id|text\r1|Slow, très\r2|Fine\r",
		"tabs.tsv":       "text\tid\nSlow, très\t1\nFine\t2\t\n",
		"unicode.txt":    utf16,
		"lines.jsonl":    "\uFEFF" + first + "\r\n\r\n\uFEFF" + second,
		"lines.json":     first + "\n" + second + "\n",
		"list.json":      "[" + first + ",\n" + second + "]",
		"list.jsonl":     "[\n" + first + ",\n" + second + "\n]",
		"records.json":   "{\"count\":2,\"records\":[\n" + first + ",\n" + second + "\n]}",
		"wrapped.json":   `{"tags":["a"],"data":[` + first + "," + second + "]}",
		"nested.json":    `{"meta":{},"data":{"next":null,"items":[` + first + "," + second + "]}}",
		"errors.json":    `{"errors":[{"code":1}],"items":[` + first + "," + second + "]}",
		"pretty.ndjson":  "{\n" + first[1:] + "\n{\n" + second[1:],
	} {
		for _, name := range []string{name, "-"} {
			got, err := read(t, name, content)
			require.NoError(t, err, content)
			require.Equal(t, []string{"1=Slow, très", "2=Fine"}, got, content)
		}
	}
}

func TestAwkwardLinesAreReadOrNamed(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          []string
	}{
		{"a.csv", "text\nOne, two\nThree, four; five\n\"Six\nseven\"\n", []string{"=One, two", "=Three, four; five", "=Six\nseven"}},
		{"a.csv", "My notes\n\ntext\nOne, two\nThree, four\nFive, six\n", []string{"=One, two", "=Three, four", "=Five, six"}},
		{"a.csv", "id,text\n1,A 5\" screen\n2,\"Hi\" she said\n", []string{`1=A 5" screen`, `2="Hi" she said`}},
		{"a.csv", "id,text\n1,a,b\n\nlost\n3,\"open\n4,x\n", []string{"line 2: it has 3 cells ", "line 4: it has one cell", "line 5: a quote is not "}},
		{"a.jsonl", "{\"id\":1,\n\n7\n\"word\"\n{\"id\":12345678901234567890,\"text\":null}", []string{"line 1: it is not valid", "line 3: it is neither a", "=word", "12345678901234567890="}},
		{"a.csv", "id,type,body\n1,voice,a\n2,text,b\n3,image,c\n", []string{"1=", "2=", "3="}},
		{"a.csv", "id,text\r1,\"a\nb\"\r2,c\r", []string{"1=a\nb", "2=c"}},
		{"a.json", `{"texts": ["a", "b"]}`, []string{"=a", "=b"}},
		{"a.json", "[\n \"a\",\n [\n1]]", []string{"=a", "line 3: it is neither a"}},
		{"a.md", "[A link](x), then\r\ntext, more\n", []string{"=[A link](x), then\ntext, more"}},
		{"a.csv", ",id,comment\n0,7,a\n1,8,b\n", []string{"7=", "8="}},
		{"a.csv", " \n", nil},
	} {
		got, err := read(t, c.name, c.content)
		require.NoError(t, err, c.content)
		require.Equal(t, c.want, got, c.content)
	}
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv", "id,text\n1,ok\n2,caf\xe9\n", "a.csv line 3 is not UTF-8"},
		{"a.xlsx", "PK\x03\x04\x00", "not a text file"},
		{"a.json", "[{\"text\":\"a\"},\n{\"text\":\"b\"}", "from line 2"},
		{"a.json", "[{\"text\":\"a\"},\n{\"text\":\"b\"},\n{oops}]", "from line 2: invalid character"},
		{"-", "just words\nand more\n", "add a header line"},
		{"a.csv", "id,text\n1,\"" + strings.Repeat("x\n", 9<<20), "from line 2: a record is longer than 16 MB"},
	} {
		_, err := read(t, c[0], c[1])
		require.ErrorContains(t, err, c[2])
	}
}

func TestAnyWellFormedTableReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file bytes.Buffer
		writer := csv.NewWriter(&file)
		writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		texts := rapid.SliceOfN(rapid.StringMatching(`x[a,;|\t"\n é]{0,12}x`), 1, 8).Draw(t, "texts")
		require.NoError(t, writer.Write([]string{"id", "text"}))
		for i, text := range texts {
			require.NoError(t, writer.Write([]string{fmt.Sprint(i), text}))
		}
		writer.Flush()
		var got []string
		require.NoError(t, (&rows.Reader{Key: "text", Stdin: &file}).Read("-", func(row rows.Row) error {
			got = append(got, row.Get("text").Str)
			return nil
		}))
		require.Equal(t, texts, got)
	})
}

func TestCellsStayText(t *testing.T) {
	var out strings.Builder
	table := rows.NewCSV(&out)
	table.Write([]string{"=1+1", " @SUM(A1)", "-5.5", "-1+cmd", "\x1b=x", "a;=b", "a - b"})
	require.NoError(t, table.Flush())
	require.Equal(t, "'=1+1,' @SUM(A1),-5.5,'-1+cmd,'=x,a;'=b,a - b\n", out.String())
	require.Equal(t, `a\|b \<img\> \[x\](y) snake_case \_em\_`, rows.Markdown("a|b\n<img> [x](y) snake_case _em_"))
}
