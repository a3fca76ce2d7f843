package pgstore

import (
	"database/sql/driver"
	"strings"

	"github.com/idemfeed/idem/internal/store"
)

// Insert sends each column as one array, so that one prepared statement serves any number of rows.
func (dialect) Insert(tx *store.Tx, into, suffix string, rows [][]any) error {
	columns, parameters := make([]any, len(rows[0])), make([]string, len(rows[0]))
	for c := range columns {
		values := make([]driver.Value, len(rows))
		parameters[c] = "?::bytea[]"
		for r, row := range rows {
			var err error
			if values[r], err = driver.DefaultParameterConverter.ConvertValue(row[c]); err != nil {
				return err
			}
			switch values[r].(type) {
			case int64:
				parameters[c] = "?::bigint[]"
			case string:
				parameters[c] = "?::text[]"
			case bool:
				parameters[c] = "?::boolean[]"
			}
		}
		columns[c] = values
	}
	return tx.Exec("INSERT INTO "+into+" SELECT * FROM unnest("+strings.Join(parameters, ", ")+") "+suffix, columns...)
}
