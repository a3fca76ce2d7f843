package store

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// dictionarySize is the most text that a dictionary holds, in bytes. On real
// feeds, three times as much saves only another twentieth.
const dictionarySize = 16 << 10

// dictionaryID is written in each zstd frame. It is the same for all
// feeds, since the entry's feed determines the dictionary.
const dictionaryID = 1

// Dictionary is a sample of a feed's entries, compressed. Those entries have
// much in common, such as field names, addresses and footers, so each is
// compressed against it. A feed's dictionary never changes. Nil is none.
type Dictionary []byte

// Scan implements sql.Scanner.
func (d *Dictionary) Scan(value any) error {
	stored, _ := value.([]byte)
	*d = bytes.Clone(stored)
	return nil
}

// dictionaryOfEntry selects the dictionary for the entry e.
const dictionaryOfEntry = `(SELECT sample FROM dictionaries d WHERE d.feed_id = e.feed_id)`

// Dictionary returns a feed's dictionary, or nil.
func (r *Reader) Dictionary(id model.FeedID) (Dictionary, error) {
	return scalar[Dictionary](r, `SELECT sample FROM dictionaries WHERE feed_id = ?`, id)
}

// AddDictionary stores the dictionary of a feed that has none.
func (t *Tx) AddDictionary(id model.FeedID, dictionary Dictionary) error {
	return t.Exec(`INSERT INTO dictionaries (feed_id, sample) VALUES (?, ?)`, id, []byte(dictionary))
}

// NewDictionary returns a dictionary for a feed with such entries, or nil if they are too few to be typical.
func NewDictionary(entries []feed.Entry) (Dictionary, error) {
	if len(entries) < 2 {
		return nil, nil
	}
	s := serializers.Get().(*serializer)
	defer serializers.Put(s)
	sample := make([]byte, 0, dictionarySize)
	for i := 0; i < len(entries) && len(sample) < dictionarySize; i++ {
		plain, err := s.serialize(&entries[i])
		if err != nil {
			return nil, err
		}
		sample = append(sample, plain[:min(len(plain), dictionarySize/2, dictionarySize-len(sample))]...)
	}
	encoder, err := sampleEncoder()
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(sample, nil), nil
}

var encoderOptions = []zstd.EOption{
	zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false),
	zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(256 << 10),
}

var sampleEncoder = sync.OnceValues(func() (*zstd.Encoder, error) { return zstd.NewWriter(nil, encoderOptions...) })

// codec compresses and decompresses with one dictionary at a time. Codecs are
// pooled, since each holds half a megabyte of tables.
type codec struct {
	dictionary Dictionary
	sample     []byte
	decoder    *zstd.Decoder
	encoder    *zstd.Encoder
	// encoderIsSet reports that the encoder has the present dictionary.
	encoderIsSet bool
}

var codecs = sync.Pool{New: func() any { return new(codec) }}

// withCodec calls use with a codec for the dictionary.
func withCodec(dictionary Dictionary, use func(*codec) ([]byte, error)) ([]byte, error) {
	c := codecs.Get().(*codec)
	if c.decoder == nil || !bytes.Equal(c.dictionary, dictionary) {
		if err := c.load(dictionary); err != nil {
			return nil, err
		}
	}
	defer codecs.Put(c)
	return use(c)
}

func (c *codec) load(dictionary Dictionary) (err error) {
	if c.decoder == nil {
		if c.decoder, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)); err != nil {
			return err
		}
	}
	if c.sample, err = c.decoder.DecodeAll(dictionary, nil); err != nil {
		return err
	}
	c.dictionary, c.encoderIsSet = dictionary, false
	return c.decoder.ResetWithOptions(nil, zstd.WithDecoderDictRaw(dictionaryID, c.sample))
}

// compress appends the compressed data to a prefix.
func (d Dictionary) compress(prefix, data []byte) ([]byte, error) {
	return withCodec(d, func(c *codec) (_ []byte, err error) {
		switch option := zstd.WithEncoderDictRaw(dictionaryID, c.sample); {
		case c.encoder == nil:
			c.encoder, err = zstd.NewWriter(nil, append([]zstd.EOption{option}, encoderOptions...)...)
		case !c.encoderIsSet:
			err = c.encoder.ResetWithOptions(nil, option)
		}
		if c.encoderIsSet = err == nil; err != nil {
			return nil, err
		}
		return c.encoder.EncodeAll(data, prefix), nil
	})
}

func (d Dictionary) decompress(data []byte) ([]byte, error) {
	return withCodec(d, func(c *codec) ([]byte, error) { return c.decoder.DecodeAll(data, nil) })
}
