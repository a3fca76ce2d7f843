package api

import (
	"bytes"
	"io"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
)

type readerLogin struct {
	From     string `json:"from" enum:"miniflux greader" doc:"greader is FreshRSS, or another server of the Google Reader API."`
	Address  string `json:"address"`
	User     string `json:"user,omitempty" doc:"Without it, password is a Miniflux API key."`
	Password string `json:"password" doc:"It is not stored."`
}

func (c call) importReader(in readerLogin) (library.ImportStatus, error) {
	return c.library.StartImportFrom(c.ctx, importer.Login{Kind: importer.Kind(in.From), Address: in.Address, User: in.User, Password: in.Password}, c.Logger)
}

func (c call) importAccount(accountFile) (library.ImportStatus, error) {
	data, err := io.ReadAll(c.r.Body) // the import outlasts the request
	if err != nil {
		return library.ImportStatus{}, frontend.BadBody(err)
	}
	return frontend.ImportFile(c.r, bytes.NewReader(data), c.library, c.Logger)
}

func (c call) getImport(none) (library.ImportStatus, error) { return c.library.ImportStatus(c.ctx) }

func (c call) exportAccount(none) (accountFile, error) {
	return accountFile{}, frontend.ExportAll(c.w, c.r, c.library, c.Logger)
}
