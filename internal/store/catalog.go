package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// table is a table as the database describes it, so that none is ever left out of a dump.
type table struct {
	name string
	// fields has the primary key first, and then the other columns by name.
	fields []field
}

type field struct {
	name string
	kind fieldKind
	// keyPosition is the column's position in the primary key, from 1, or else 0.
	keyPosition int
}

type fieldKind string

// scanTarget returns a pointer that a value of this kind can be scanned or decoded into.
func (k fieldKind) scanTarget() any {
	switch k {
	case "integer":
		return new(int64)
	case "boolean":
		return new(bool)
	case "text":
		return new(string)
	case "blob":
		return new([]byte)
	}
	return nil
}

// tables returns the tables that a dump includes, sorted by name.
func (r *Reader) tables() ([]table, error) {
	fields := map[string][]field{}
	err := r.each(func(rows *sql.Rows) error {
		var name string
		var f field
		if err := rows.Scan(&name, &f.name, &f.kind, &f.keyPosition); err != nil || name == versionsTable {
			return err
		}
		if f.kind.scanTarget() == nil {
			return fmt.Errorf("a dump cannot hold the column %s.%s of type %s", name, f.name, f.kind)
		}
		fields[name] = append(fields[name], f)
		return nil
	}, r.dialect.Catalog())
	var tables []table
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		last := len(fields[name]) + 1
		slices.SortFunc(fields[name], func(a, b field) int {
			return cmp.Or(cmp.Or(a.keyPosition, last)-cmp.Or(b.keyPosition, last), strings.Compare(a.name, b.name))
		})
		tables = append(tables, table{name, fields[name]})
	}
	return tables, err
}

func (t table) columns() (all, key []string) {
	for _, f := range t.fields {
		if all = append(all, f.name); f.keyPosition > 0 {
			key = append(key, f.name)
		}
	}
	return all, key
}

func (t table) scanTargets() []any {
	scanTargets := make([]any, len(t.fields))
	for i, f := range t.fields {
		scanTargets[i] = f.kind.scanTarget()
	}
	return scanTargets
}

// schemaVersion returns the number of the last migration.
func (r *Reader) schemaVersion() (int64, error) {
	return scalar[int64](r, `SELECT max(version_id) FROM `+versionsTable)
}
