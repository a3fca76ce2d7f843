package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"
)

// HashesAtOnce is how many passwords a process hashes at a time. Each takes 19 MiB.
const HashesAtOnce = 2

var hashing = semaphore.NewWeighted(HashesAtOnce)

const (
	saltSize = 16
	keySize  = 32
	// costFormat and hashPrefix are those of the PHC string format.
	costFormat = "m=%d,t=%d,p=%d"
	hashPrefix = "$argon2id$v=19$"
)

// hashCost has the parameters of argon2id.
type hashCost struct {
	kibibytes, passes uint32
	lanes             uint8
}

// newHashCost is one of the settings that OWASP recommends. A stored hash keeps its own.
var newHashCost = hashCost{kibibytes: 19 << 10, passes: 2, lanes: 1}

func (c hashCost) derive(ctx context.Context, password string, salt []byte) ([]byte, error) {
	if err := hashing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer hashing.Release(1)
	// Keyboards differ in how they compose an accented letter (RFC 8265, 4.2).
	return argon2.IDKey([]byte(norm.NFC.String(password)), salt, c.passes, c.kibibytes, c.lanes, keySize), nil
}

func hashPassword(ctx context.Context, password string) (string, error) {
	salt, c := make([]byte, saltSize), newHashCost
	rand.Read(salt)
	key, err := c.derive(ctx, password, salt)
	encode := base64.RawStdEncoding.EncodeToString
	return hashPrefix + fmt.Sprintf(costFormat, c.kibibytes, c.passes, c.lanes) + "$" + encode(salt) + "$" + encode(key), err
}

var errDamagedHash = errors.New("a stored password hash is damaged; set the password again")

// matchesHash reports whether a password has a hash. None has the empty hash,
// and finding that out takes the usual time.
func matchesHash(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := hashPassword(ctx, password)
		return false, err
	}
	parts := strings.Split(strings.TrimPrefix(hash, hashPrefix), "$")
	if len(parts) != 3 {
		return false, errDamagedHash
	}
	var c hashCost
	_, errCost := fmt.Sscanf(parts[0], costFormat, &c.kibibytes, &c.passes, &c.lanes)
	salt, errSalt := base64.RawStdEncoding.DecodeString(parts[1])
	wanted, errKey := base64.RawStdEncoding.DecodeString(parts[2])
	if errors.Join(errCost, errSalt, errKey) != nil || c.passes == 0 || c.lanes == 0 {
		return false, errDamagedHash
	}
	key, err := c.derive(ctx, password, salt)
	return subtle.ConstantTimeCompare(key, wanted) == 1, err
}
