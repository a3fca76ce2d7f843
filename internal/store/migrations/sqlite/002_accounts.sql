-- +goose Up

-- Feeds, entries, revisions and the change log belong to no account. Everything
-- with an account_id belongs to that account. Account 1 is the owner.

CREATE TABLE accounts (
    id            INTEGER PRIMARY KEY,
    name          TEXT    NOT NULL UNIQUE,
    is_admin      BOOLEAN NOT NULL DEFAULT FALSE,
    disabled      BOOLEAN NOT NULL DEFAULT FALSE,
    created_at    INTEGER NOT NULL DEFAULT 0,
    -- Argon2id in the PHC string format.
    password_hash TEXT    NOT NULL DEFAULT '',
    -- An OpenID Connect issuer and subject.
    identity      TEXT    NOT NULL DEFAULT '',
    preferences   TEXT    NOT NULL DEFAULT '',
    import_status TEXT    NOT NULL DEFAULT '',
    -- The last change that was applied to the account's states, and the last
    -- that its rules were run on.
    applied_seq   INTEGER NOT NULL DEFAULT 0,
    rules_seq     INTEGER NOT NULL DEFAULT 0,
    -- The highest key of the last group of entries that it gained.
    last_key      INTEGER NOT NULL DEFAULT 0
);
INSERT INTO accounts (id, name, is_admin, applied_seq, rules_seq, last_key)
    SELECT 1, 'idem', TRUE, coalesce(max(seq), 0), coalesce(max(seq), 0), (SELECT coalesce(max(key), 0) FROM entries) FROM changes;

CREATE TABLE subscriptions (
    account_id       INTEGER NOT NULL,
    feed_id          INTEGER NOT NULL,
    -- 'active', 'removed', or 'merged' into the account's subscription to merged_into.
    state            TEXT    NOT NULL,
    merged_into      INTEGER NOT NULL DEFAULT 0,
    added_at         INTEGER NOT NULL,
    title            TEXT    NOT NULL DEFAULT '',
    -- The site that an import named, for a feed that names none.
    site             TEXT    NOT NULL DEFAULT '',
    is_public        BOOLEAN NOT NULL DEFAULT FALSE,
    -- Stays set once the feed has had a password, a cookie or another secret header.
    is_protected     BOOLEAN NOT NULL DEFAULT FALSE,
    paused           BOOLEAN NOT NULL DEFAULT FALSE,
    hidden           BOOLEAN NOT NULL DEFAULT FALSE,
    interval_seconds INTEGER NOT NULL DEFAULT 0,
    full_text        BOOLEAN NOT NULL DEFAULT FALSE,
    selector         TEXT    NOT NULL DEFAULT '',
    has_imports      BOOLEAN NOT NULL DEFAULT FALSE,
    -- The reader that it was imported from had seen the entries that are dated before this.
    seen_until       INTEGER NOT NULL DEFAULT 0,
    -- Sums of states. The code that inserts states adds them; a trigger follows updates.
    entries          INTEGER NOT NULL DEFAULT 0,
    unread           INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (account_id, feed_id)
) WITHOUT ROWID;
CREATE INDEX subscriptions_by_feed ON subscriptions (feed_id, account_id);
CREATE INDEX subscriptions_hidden ON subscriptions (account_id, feed_id) WHERE hidden;
INSERT INTO subscriptions (account_id, feed_id, state, added_at, title, is_public, is_protected, entries, unread)
    SELECT 1, f.id, CASE f.state WHEN 'gone' THEN 'active' ELSE f.state END, f.added_at, f.owners_title, f.is_public,
        f.auth_user <> '' OR f.auth_password <> '', c.entries, c.unread
    FROM feeds f JOIN counts c ON c.feed_id = f.id;

-- Feeds. A feed's state is 'active', 'gone', or 'removed' when it has no subscriber.

UPDATE feeds SET state = 'removed' WHERE state = 'merged';
ALTER TABLE feeds DROP COLUMN owners_title;
ALTER TABLE feeds DROP COLUMN is_public;
-- Further accounts may subscribe only while all its entries came from its
-- present address and settings.
ALTER TABLE feeds ADD COLUMN shareable BOOLEAN NOT NULL DEFAULT FALSE;
-- Set until the first poll after it gained its first subscriber, whose entries are backlog.
ALTER TABLE feeds ADD COLUMN awaits_first_poll BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE feeds ADD COLUMN last_entry_at INTEGER NOT NULL DEFAULT 0;
-- Headers, like a password, go only to the host of auth_address.
ALTER TABLE feeds ADD COLUMN headers TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN proxy TEXT NOT NULL DEFAULT '';
-- Set if an account that may not request private addresses chose the proxy.
ALTER TABLE feeds ADD COLUMN public_proxy BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE feeds ADD COLUMN certificate TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN item_selector TEXT NOT NULL DEFAULT '';
-- What the subscriptions ask for together. min_interval is in nanoseconds.
ALTER TABLE feeds ADD COLUMN all_paused BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE feeds ADD COLUMN min_interval INTEGER NOT NULL DEFAULT 0;
ALTER TABLE feeds ADD COLUMN adaptive BOOLEAN NOT NULL DEFAULT TRUE;
-- What the poller remembers between polls, as JSON, and what it warns of.
ALTER TABLE feeds ADD COLUMN poll_state TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN warning TEXT NOT NULL DEFAULT '';
-- The addresses of the icon and the cover that the last document gave.
ALTER TABLE feeds ADD COLUMN icon TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN artwork TEXT NOT NULL DEFAULT '';
-- The last poll that had the entries in the matcher's memory. Their current revisions
-- were last seen then, and get a last_seen when they are replaced or leave.
ALTER TABLE feeds ADD COLUMN seen_at INTEGER NOT NULL DEFAULT 0;

-- Entries. An entry's status is 'live', 'deleted' or 'merged'. A live entry that an
-- account does not list counts as removed for that account.

ALTER TABLE entries ADD COLUMN dated INTEGER NOT NULL DEFAULT 0;
-- The hash of its title and the host of its link, by which copies are found.
ALTER TABLE entries ADD COLUMN title_hash INTEGER NOT NULL DEFAULT 0;
-- The one account that has an entry which came from another reader, or 0.
ALTER TABLE entries ADD COLUMN imported_by INTEGER NOT NULL DEFAULT 0;
UPDATE entries SET dated = (SELECT dated FROM states s WHERE s.key = entries.key),
    status = CASE status WHEN 'removed' THEN 'live' ELSE status END;
CREATE INDEX entries_by_feed ON entries (feed_id, key);
CREATE INDEX entries_by_title ON entries (title_hash);
ALTER TABLE revisions ADD COLUMN last_seen INTEGER NOT NULL DEFAULT 0;
-- Set if it differs by what the feed changes in most entries. Only the latest few of those are kept.
ALTER TABLE revisions ADD COLUMN noise BOOLEAN NOT NULL DEFAULT FALSE;

UPDATE feeds SET
    shareable = address NOT LIKE 'local:%' AND id IN (SELECT feed_id FROM addresses GROUP BY feed_id HAVING count(*) = 1),
    awaits_first_poll = (SELECT version = 0 FROM memories m WHERE m.feed_id = feeds.id),
    last_entry_at = coalesce((SELECT max(dated) FROM states s WHERE s.feed_id = feeds.id), 0),
    seen_at = coalesce((SELECT max(v.at) FROM entries e JOIN revisions v ON v.key = e.key WHERE e.feed_id = feeds.id), 0);
UPDATE feeds SET seen_at = polled_at WHERE failures = 0 AND seen_at <> 0 AND seen_at < polled_at;
UPDATE feeds SET auth_address = '' WHERE auth_user = '' AND auth_password = '';

-- The entries that an account has, with its marks. feed_id is the subscription
-- that lists the entry: its own feed, or the one that that was merged into.

DROP TRIGGER states_counted;
DROP TABLE counts;
ALTER TABLE states RENAME TO old_states;
CREATE TABLE states (
    account_id  INTEGER NOT NULL,
    key         INTEGER NOT NULL,
    feed_id     INTEGER NOT NULL,
    dated       INTEGER NOT NULL,
    listed      BOOLEAN NOT NULL,
    unread      BOOLEAN NOT NULL,
    starred     BOOLEAN NOT NULL DEFAULT FALSE,
    updated     BOOLEAN NOT NULL DEFAULT FALSE,
    muted       BOOLEAN NOT NULL DEFAULT FALSE,
    -- The revision that was read, and the "mark all read" that did it.
    seen        INTEGER NOT NULL DEFAULT 0,
    batch       INTEGER NOT NULL DEFAULT 0,
    -- The revision that had been read before that batch, or 0.
    seen_before INTEGER NOT NULL DEFAULT 0,
    -- An account gains entries in groups, which this numbers.
    arrival     INTEGER NOT NULL DEFAULT 0,
    -- How far the entry's recording was played, in seconds.
    played      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (account_id, key)
) WITHOUT ROWID;
INSERT INTO states (account_id, key, feed_id, dated, listed, unread, starred, updated, muted, seen, batch, seen_before)
    SELECT 1, key, feed_id, dated, listed, unread, starred, updated, muted, seen, batch, seen_before FROM old_states;
DROP TABLE old_states;
CREATE INDEX states_by_date ON states (account_id, dated, key);
CREATE INDEX states_by_feed ON states (account_id, feed_id, dated, key);
CREATE INDEX states_unread ON states (account_id, dated, key) WHERE unread;
CREATE INDEX states_starred ON states (account_id, dated, key) WHERE starred;
CREATE INDEX states_updated ON states (account_id, dated, key) WHERE updated;
-- For the tombstones of clean feeds.
CREATE INDEX states_unlisted ON states (account_id, dated, key) WHERE NOT listed;
CREATE INDEX states_by_batch ON states (account_id, batch) WHERE batch <> 0;

-- +goose StatementBegin
CREATE TRIGGER states_counted AFTER UPDATE OF listed, unread, muted ON states
BEGIN
    UPDATE subscriptions SET
        entries = entries + new.listed - old.listed,
        unread = unread + (new.listed AND new.unread AND NOT new.muted)
                        - (old.listed AND old.unread AND NOT old.muted)
    WHERE account_id = new.account_id AND feed_id = new.feed_id;
END;
-- +goose StatementEnd

-- The change log.

-- The changes that are in an account's log, with what differs between accounts.
CREATE TABLE account_changes (
    account_id INTEGER NOT NULL,
    seq        INTEGER NOT NULL,
    kind       TEXT    NOT NULL,
    copy_of    INTEGER NOT NULL,
    PRIMARY KEY (account_id, seq)
) WITHOUT ROWID;
INSERT INTO account_changes (account_id, seq, kind, copy_of) SELECT 1, seq, kind, copy_of FROM changes;
ALTER TABLE changes DROP COLUMN copy_of;
-- 0 for a change to a feed. Else the change concerns only that account, which
-- subscribed or unsubscribed.
ALTER TABLE changes ADD COLUMN account_id INTEGER NOT NULL DEFAULT 0;
-- Set if a reader would see a difference.
ALTER TABLE changes ADD COLUMN edited BOOLEAN NOT NULL DEFAULT FALSE;
-- For a split: the number that the first revision had in the entry other.
ALTER TABLE changes ADD COLUMN other_revision INTEGER NOT NULL DEFAULT 0;
-- Set for an old entry that its feed has revealed late.
ALTER TABLE changes ADD COLUMN arrives_read BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE changes SET account_id = 1 WHERE kind = 'removed' OR kind = 'restored' AND backlog;

-- The changes of polls that were committed side by side, as JSON, until they are
-- moved to the log. It is used on PostgreSQL alone.
CREATE TABLE unnumbered_changes (
    feed_id INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (feed_id, number)
);

-- What else belongs to an account.

ALTER TABLE folders RENAME TO old_folders;
CREATE TABLE folders (
    account_id INTEGER NOT NULL,
    feed_id    INTEGER NOT NULL,
    name       TEXT    NOT NULL,
    PRIMARY KEY (account_id, feed_id, name)
) WITHOUT ROWID;
INSERT INTO folders (account_id, feed_id, name) SELECT 1, feed_id, name FROM old_folders;
DROP TABLE old_folders;

ALTER TABLE cursors RENAME TO old_cursors;
CREATE TABLE cursors (
    account_id INTEGER NOT NULL,
    name       TEXT    NOT NULL,
    seq        INTEGER NOT NULL,
    PRIMARY KEY (account_id, name)
) WITHOUT ROWID;
INSERT INTO cursors (account_id, name, seq) SELECT 1, name, seq FROM old_cursors;
DROP TABLE old_cursors;

ALTER TABLE views RENAME TO old_views;
CREATE TABLE views (
    account_id INTEGER NOT NULL,
    name       TEXT    NOT NULL,
    query      TEXT    NOT NULL,
    PRIMARY KEY (account_id, name)
) WITHOUT ROWID;
INSERT INTO views (account_id, name, query) SELECT 1, name, query FROM old_views;
DROP TABLE old_views;

-- The entries that a share, a planet or a hook has passed on, so that it does
-- not pass on another copy of the same article.
CREATE TABLE deliveries (
    account_id INTEGER NOT NULL,
    recipient  TEXT    NOT NULL,
    key        INTEGER NOT NULL,
    PRIMARY KEY (account_id, recipient, key)
) WITHOUT ROWID;
INSERT INTO deliveries (account_id, recipient, key) SELECT 1, audience, key FROM told;
DROP TABLE told;

ALTER TABLE tokens ADD COLUMN account_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tokens ADD COLUMN used_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN account_id INTEGER NOT NULL DEFAULT 1;

-- A rule mutes, marks read or stars. The evaluated_ columns say in which context
-- its results in states hold, and are 0 and empty before it is applied.
ALTER TABLE mutes RENAME TO rules;
ALTER TABLE rules ADD COLUMN account_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE rules ADD COLUMN action TEXT NOT NULL DEFAULT 'mute';
ALTER TABLE rules ADD COLUMN removed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rules ADD COLUMN evaluated_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rules ADD COLUMN evaluated_feeds TEXT NOT NULL DEFAULT '[]';
UPDATE settings SET name = 'last of rules' WHERE name = 'last of mutes';
-- The rules are applied again. They could not match an entry whose text is gone.
UPDATE states SET muted = FALSE WHERE muted AND key NOT IN (SELECT key FROM entries WHERE pruned);

ALTER TABLE hooks ADD COLUMN account_id INTEGER NOT NULL DEFAULT 1;
-- template names a built-in one, or is 'own' for the text in body.
ALTER TABLE hooks ADD COLUMN template TEXT NOT NULL DEFAULT '';
ALTER TABLE hooks ADD COLUMN body TEXT NOT NULL DEFAULT '';
ALTER TABLE hooks ADD COLUMN headers TEXT NOT NULL DEFAULT '';
ALTER TABLE hooks ADD COLUMN events TEXT NOT NULL DEFAULT 'changes';
ALTER TABLE hooks ADD COLUMN public_only BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE hooks ADD COLUMN stopped BOOLEAN NOT NULL DEFAULT FALSE;
-- The queue of a hook whose events are 'starred'. Its seq is a position in this queue.
CREATE TABLE hook_stars (
    account_id INTEGER NOT NULL,
    hook_id    INTEGER NOT NULL,
    seq        INTEGER NOT NULL,
    key        INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    PRIMARY KEY (account_id, hook_id, seq)
) WITHOUT ROWID;

-- The last content that each form of the web reader was sent with, so that a
-- reload or a double click repeats nothing.
CREATE TABLE submissions (
    account_id   INTEGER NOT NULL,
    form_hash    INTEGER NOT NULL,
    content_hash INTEGER NOT NULL,
    at           INTEGER NOT NULL,
    PRIMARY KEY (account_id, form_hash)
) WITHOUT ROWID;

-- The whole articles that an account has of its entries, and the pages that it waits for.
CREATE TABLE articles (
    account_id  INTEGER NOT NULL,
    key         INTEGER NOT NULL,
    feed_id     INTEGER NOT NULL,
    -- Compressed with S2. It is NULL until the page has given an article.
    html        BLOB,
    base        TEXT NOT NULL DEFAULT '',
    selector    TEXT NOT NULL DEFAULT '',
    -- The hashes of its blocks as they were fetched, as JSON.
    blocks      TEXT NOT NULL DEFAULT 'null',
    imported    BOOLEAN NOT NULL DEFAULT FALSE,
    -- Why the page last gave no article.
    failure     TEXT NOT NULL DEFAULT '',
    tries       INTEGER NOT NULL DEFAULT 0,
    next_try_at INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (account_id, key)
);
CREATE INDEX articles_by_key ON articles (key);
CREATE INDEX articles_by_feed ON articles (account_id, feed_id, key);
CREATE INDEX articles_due ON articles (account_id, next_try_at) WHERE next_try_at <> 0;

-- Each entry of another reader, as it was there when it was last imported.
CREATE TABLE imported_entries (
    account_id  INTEGER NOT NULL,
    item_hash   INTEGER NOT NULL,
    source_hash INTEGER NOT NULL,
    key         INTEGER NOT NULL,
    name_hash   INTEGER NOT NULL,
    link_hash   INTEGER NOT NULL,
    title_hash  INTEGER NOT NULL,
    text_hash   INTEGER NOT NULL,
    was_read    BOOLEAN NOT NULL,
    was_starred BOOLEAN NOT NULL,
    was_played  INTEGER NOT NULL,
    -- With account_id first, SQLite would scan this in place of the indexes below.
    PRIMARY KEY (item_hash, account_id)
) WITHOUT ROWID;
CREATE INDEX imported_by_key ON imported_entries (account_id, key);
CREATE INDEX imported_by_link ON imported_entries (account_id, link_hash);
CREATE INDEX imported_by_title ON imported_entries (account_id, title_hash);
-- The feeds, rules and views that were imported, so that they are imported once.
CREATE TABLE imported_settings (
    account_id INTEGER NOT NULL,
    hash       INTEGER NOT NULL,
    PRIMARY KEY (account_id, hash)
) WITHOUT ROWID;

-- What else belongs to a feed.

-- The documents that were ingested, so that none is taken twice.
CREATE TABLE polls (
    feed_id   INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    body_hash INTEGER NOT NULL,
    -- The key of each row, as varints.
    keys      BLOB,
    PRIMARY KEY (feed_id, at, body_hash)
) WITHOUT ROWID;
DELETE FROM settings WHERE name LIKE 'series of feed %';

-- The latest tombstone for each id, since an older poll may bring its entry later.
CREATE TABLE tombstones (
    feed_id    INTEGER NOT NULL,
    -- 0 stands for all that a complete document (RFC 5005, 2) lacked.
    id_hash    INTEGER NOT NULL,
    deleted_at INTEGER NOT NULL,
    seen_at    INTEGER NOT NULL,
    PRIMARY KEY (feed_id, id_hash)
) WITHOUT ROWID;

-- The feeds that name a WebSub hub.
CREATE TABLE websub (
    feed_id    INTEGER PRIMARY KEY,
    hub        TEXT    NOT NULL,
    topic      TEXT    NOT NULL,
    -- The last part of the callback's address, and the key of the signatures.
    token      TEXT    NOT NULL,
    secret     TEXT    NOT NULL,
    -- When the hub is next asked, and how often it was since it last verified.
    renew_at   INTEGER NOT NULL DEFAULT 0,
    attempts   INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER NOT NULL DEFAULT 0,
    pushed_at  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX websub_due ON websub (renew_at);
CREATE UNIQUE INDEX websub_by_token ON websub (token);

-- A compressed sample of a feed's entries, against which their bodies are compressed.
CREATE TABLE dictionaries (
    feed_id INTEGER PRIMARY KEY,
    sample  BLOB NOT NULL
);

-- The icon of each feed's site. Without one, token is empty and data is NULL.
CREATE TABLE icons (
    feed_id       INTEGER PRIMARY KEY,
    token         TEXT    NOT NULL,
    source_hash   INTEGER NOT NULL,
    next_check_at INTEGER NOT NULL,
    media_type    TEXT    NOT NULL,
    data          BLOB
);
CREATE INDEX icons_by_token ON icons (token);
CREATE INDEX icons_by_source ON icons (source_hash);

-- What is computed again. The search index follows the log from its start. The engine
-- computes the entries' hashes, and binds the saved queries to their feeds, when it opens.

DELETE FROM settings WHERE name = 'indexed';
INSERT INTO settings (name, value) SELECT 'stale hashes up to', CAST(key AS TEXT) FROM entries ORDER BY key DESC LIMIT 1;
INSERT INTO settings (name, value) SELECT 'unbound queries', 'yes' WHERE EXISTS (SELECT 1 FROM views) OR EXISTS (SELECT 1 FROM rules);
