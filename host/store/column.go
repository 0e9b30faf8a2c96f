package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// asJSON is a column that holds a value as JSON.
type asJSON struct{ value any }

func (c asJSON) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.value)
	return string(encoded), err
}

func (c asJSON) Scan(stored any) error {
	text, ok := stored.(string)
	if !ok {
		return fmt.Errorf("the store holds %T where JSON belongs", stored)
	}
	return json.Unmarshal([]byte(text), c.value)
}

func jsonField[Row any](row *Row) []any { return []any{asJSON{row}} }

func textField(row *string) []any { return []any{row} }
