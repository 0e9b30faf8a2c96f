package bridge

import (
	"context"

	"jevbrowser/host/policy"
	"jevbrowser/schemas"
)

// Records reads the tab as records.
func (t *Tab) Records(ctx context.Context, read schemas.ReadRecords) (*schemas.PageRecords, error) {
	reply, _, err := t.Call(ctx, schemas.Command{Records: &read})
	if err != nil {
		return nil, err
	}
	if reply.Records == nil {
		return nil, &schemas.Failure{Code: schemas.FailInternal, Message: "the browser sent no records"}
	}
	return reply.Records, nil
}

func redactRecords(redactor *policy.Redactor, read *schemas.PageRecords) {
	redact := func(texts ...*string) {
		for _, text := range texts {
			*text = redactor.Text(*text)
		}
	}
	redactAll := func(texts []string) {
		for i := range texts {
			redact(&texts[i])
		}
	}
	redact(&read.URL, &read.Title)
	for _, names := range read.Headers {
		redactAll(names)
	}
	for i := range read.Records {
		record := &read.Records[i]
		redact(&record.Section, &record.Title, &record.Text)
		redactAll(record.Cells)
		for j := range record.Links {
			redact(&record.Links[j].Text, &record.Links[j].Href)
		}
	}
}
