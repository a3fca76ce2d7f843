package store

import "fmt"

// DescribeSchema returns the schema's version, and a line for each column.
func (r *Reader) DescribeSchema() ([]string, error) {
	version, err := r.schemaVersion()
	if err != nil {
		return nil, err
	}
	lines := []string{fmt.Sprint("version ", version)}
	tables, err := r.tables()
	for _, t := range tables {
		if t.fields[0].keyPosition == 0 {
			return nil, fmt.Errorf("%s has no primary key, by which a dump would order it", t.name)
		}
		for _, f := range t.fields {
			lines = append(lines, fmt.Sprintf("%s.%s %s, place %d in the key", t.name, f.name, f.kind, f.keyPosition))
		}
	}
	return lines, err
}
