package library

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// ImportStatus says how an import on the server stands. It is stored, so that every node can show it.
type ImportStatus struct {
	Imported
	Started time.Time `json:"started,omitzero"`
	// Updated is when the import last made progress.
	Updated time.Time `json:"updated,omitzero"`
	Running bool      `json:"running"`
	// Error says why the import stopped before its end.
	Error string `json:"error,omitempty"`
}

const (
	// importStalled is the time without progress after which an import counts as ended with its process.
	importStalled = 10 * time.Minute
	// maxStoredWarnings bounds the size of a status.
	maxStoredWarnings = 5000

	importInterrupted = "the server was stopped"
)

// backgroundImports are the imports that this process runs.
type backgroundImports struct {
	running sync.WaitGroup
	// stopped is closed by Service.Close.
	stopped chan struct{}
	stop    sync.Once
}

// Close stops the imports that StartImport has started, and waits for them.
func (s *Service) Close() {
	s.imports.stop.Do(func() { close(s.imports.stopped) })
	s.imports.running.Wait()
}

// ImportStatus returns how the last import that StartImport started stands. Its Started is zero if there was none.
func (l *Library) ImportStatus(ctx context.Context) (ImportStatus, error) {
	return l.importStatus(l.data.readAsStored(ctx))
}

func (l *Library) importStatus(reader *store.AccountReader) (status ImportStatus, err error) {
	encoded, err := reader.ImportStatus()
	if err != nil || encoded == "" {
		return status, err
	}
	err = json.Unmarshal([]byte(encoded), &status)
	if status.Running && l.parts.Now().Sub(status.Updated) > importStalled {
		status.Running, status.Error = false, importInterrupted
	}
	return status, err
}

func (l *Library) saveImportStatus(tx *store.AccountTx, status ImportStatus) error {
	if status.Updated = l.parts.Now(); len(status.Warnings) > maxStoredWarnings {
		status.Warnings = append(status.Warnings[:maxStoredWarnings:maxStoredWarnings], "there are more; 'idem import' lists all")
	}
	encoded, err := json.Marshal(status)
	if err != nil {
		return err
	}
	return tx.SetImportStatus(string(encoded))
}

// StartImportFrom logs in to another reader's server, and calls StartImport.
func (l *Library) StartImportFrom(ctx context.Context, login importer.Login, logger *slog.Logger) (ImportStatus, error) {
	login.PublicOnly = l.publicOnly
	source, err := importer.Connect(ctx, login)
	if err != nil {
		return ImportStatus{}, err
	}
	return l.StartImport(ctx, source, logger)
}

// StartImport is ImportFrom for a server, and closes the source. A source with only
// feeds is imported at once. Entries are imported in the background, and internal
// errors go to logger. An account runs one import at a time.
func (l *Library) StartImport(ctx context.Context, source *importer.Source, logger *slog.Logger) (status ImportStatus, err error) {
	status = ImportStatus{Imported: Imported{Total: source.Total}, Started: l.parts.Now(), Running: source.Pages != nil}
	save := func(ctx context.Context, status ImportStatus) error {
		return l.data.Write(ctx, func(tx *store.AccountTx) error { return l.saveImportStatus(tx, status) })
	}
	err = l.data.Write(ctx, func(tx *store.AccountTx) error {
		if last, err := l.importStatus(tx.AccountReader); err != nil {
			return err
		} else if last.Running {
			return model.Invalidf("another import is still running; wait for its end")
		}
		if !status.Running {
			return nil
		}
		return l.saveImportStatus(tx, status)
	})
	if err != nil || !status.Running {
		defer source.Close()
		if err == nil {
			status.Imported, err = l.ImportFrom(ctx, source, nil)
		}
		if err == nil {
			err = save(ctx, status)
		}
		return status, err
	}

	detached := context.WithoutCancel(ctx)
	ctx, cancel := context.WithCancel(detached)
	go func() {
		select {
		case <-l.imports.stopped:
			cancel()
		case <-ctx.Done():
		}
	}()
	current := status
	l.imports.running.Go(func() {
		defer cancel()
		defer source.Close()
		err := background.Recover(func() (err error) {
			current.Imported, err = l.ImportFrom(ctx, source, func(progress Imported) {
				current.Imported = progress
				_ = save(ctx, current) // the next page will report the same error
			})
			return err
		})
		current.Running, current.Error = false, explainImportError(err, logger)
		if err := save(detached, current); err != nil {
			logger.Error("cannot store the result of an import", "error", err)
		}
	})
	return status, nil
}

func explainImportError(err error, logger *slog.Logger) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled):
		return importInterrupted
	case errors.Is(err, model.ErrInvalid), errors.Is(err, model.ErrUnreachable), errors.Is(err, model.ErrForbidden):
		return err.Error()
	}
	logger.Error("an import failed", "error", err)
	return "the server failed; its log has the cause"
}
