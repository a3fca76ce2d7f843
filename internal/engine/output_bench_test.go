package engine_test

import (
	"io"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

// BenchmarkShare compares answering 304 with writing the document.
func BenchmarkShare(b *testing.B) {
	e := enginetest.New(b)
	enginetest.Grow(b, e, enginetest.GrowthStep)
	share, err := e.Outputs.AddShare(b.Context(), e.Library, "", model.Scope{})
	if err != nil {
		b.Fatal(err)
	}
	for _, answer := range []string{"unchanged", "whole"} {
		b.Run(answer, func(b *testing.B) {
			for b.Loop() {
				built, err := e.Outputs.Shared(b.Context(), share.Secret, feed.Atom10)
				if err != nil {
					b.Fatal(err)
				}
				if built.Version(); answer == "unchanged" {
					continue
				}
				document, err := built.Document()
				if err != nil || document.Write(io.Discard) != nil {
					b.Fatal("cannot write the document: ", err)
				}
			}
		})
	}
}
