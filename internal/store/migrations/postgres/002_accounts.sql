-- +goose Up

-- The comments of the SQLite migration explain these steps.

CREATE TABLE accounts (
    id            BIGINT  PRIMARY KEY,
    name          TEXT    NOT NULL UNIQUE,
    is_admin      BOOLEAN NOT NULL DEFAULT FALSE,
    disabled      BOOLEAN NOT NULL DEFAULT FALSE,
    created_at    BIGINT  NOT NULL DEFAULT 0,
    password_hash TEXT    NOT NULL DEFAULT '',
    identity      TEXT    NOT NULL DEFAULT '',
    preferences   TEXT    NOT NULL DEFAULT '',
    import_status TEXT    NOT NULL DEFAULT '',
    applied_seq   BIGINT  NOT NULL DEFAULT 0,
    rules_seq     BIGINT  NOT NULL DEFAULT 0,
    last_key      BIGINT  NOT NULL DEFAULT 0
);
INSERT INTO accounts (id, name, is_admin, applied_seq, rules_seq, last_key)
    SELECT 1, 'idem', TRUE, coalesce(max(seq), 0), coalesce(max(seq), 0), (SELECT coalesce(max(key), 0) FROM entries) FROM changes;

CREATE TABLE subscriptions (
    account_id       BIGINT  NOT NULL,
    feed_id          BIGINT  NOT NULL,
    state            TEXT    NOT NULL,
    merged_into      BIGINT  NOT NULL DEFAULT 0,
    added_at         BIGINT  NOT NULL,
    title            TEXT    NOT NULL DEFAULT '',
    site             TEXT    NOT NULL DEFAULT '',
    is_public        BOOLEAN NOT NULL DEFAULT FALSE,
    is_protected     BOOLEAN NOT NULL DEFAULT FALSE,
    paused           BOOLEAN NOT NULL DEFAULT FALSE,
    hidden           BOOLEAN NOT NULL DEFAULT FALSE,
    interval_seconds BIGINT  NOT NULL DEFAULT 0,
    full_text        BOOLEAN NOT NULL DEFAULT FALSE,
    selector         TEXT    NOT NULL DEFAULT '',
    has_imports      BOOLEAN NOT NULL DEFAULT FALSE,
    seen_until       BIGINT  NOT NULL DEFAULT 0,
    entries          BIGINT  NOT NULL DEFAULT 0,
    unread           BIGINT  NOT NULL DEFAULT 0,
    PRIMARY KEY (account_id, feed_id)
);
CREATE INDEX subscriptions_by_feed ON subscriptions (feed_id, account_id);
CREATE INDEX subscriptions_hidden ON subscriptions (account_id, feed_id) WHERE hidden;
INSERT INTO subscriptions (account_id, feed_id, state, added_at, title, is_public, is_protected, entries, unread)
    SELECT 1, f.id, CASE f.state WHEN 'gone' THEN 'active' ELSE f.state END, f.added_at, f.owners_title, f.is_public,
        f.auth_user <> '' OR f.auth_password <> '', c.entries, c.unread
    FROM feeds f JOIN counts c ON c.feed_id = f.id;

-- Feeds.

UPDATE feeds SET state = 'removed' WHERE state = 'merged';
ALTER TABLE feeds DROP COLUMN owners_title;
ALTER TABLE feeds DROP COLUMN is_public;
ALTER TABLE feeds ADD COLUMN shareable BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE feeds ADD COLUMN awaits_first_poll BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE feeds ADD COLUMN last_entry_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE feeds ADD COLUMN headers TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN proxy TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN public_proxy BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE feeds ADD COLUMN certificate TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN item_selector TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN all_paused BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE feeds ADD COLUMN min_interval BIGINT NOT NULL DEFAULT 0;
ALTER TABLE feeds ADD COLUMN adaptive BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE feeds ADD COLUMN poll_state TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN warning TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN icon TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN artwork TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN seen_at BIGINT NOT NULL DEFAULT 0;

-- Entries.

ALTER TABLE entries ADD COLUMN dated BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN title_hash BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN imported_by BIGINT NOT NULL DEFAULT 0;
UPDATE entries SET dated = (SELECT dated FROM states s WHERE s.key = entries.key),
    status = CASE status WHEN 'removed' THEN 'live' ELSE status END;
CREATE INDEX entries_by_feed ON entries (feed_id, key);
-- Without the key in these, the planner may walk the primary key to find the newest entries of a hash.
DROP INDEX entries_by_link;
CREATE INDEX entries_by_link ON entries (link_hash, key);
CREATE INDEX entries_by_title ON entries (title_hash, key);
ALTER TABLE revisions ADD COLUMN last_seen BIGINT NOT NULL DEFAULT 0;
ALTER TABLE revisions ADD COLUMN noise BOOLEAN NOT NULL DEFAULT FALSE;

UPDATE feeds SET
    shareable = address NOT LIKE 'local:%' AND id IN (SELECT feed_id FROM addresses GROUP BY feed_id HAVING count(*) = 1),
    awaits_first_poll = (SELECT version = 0 FROM memories m WHERE m.feed_id = feeds.id),
    last_entry_at = coalesce((SELECT max(dated) FROM states s WHERE s.feed_id = feeds.id), 0),
    seen_at = coalesce((SELECT max(v.at) FROM entries e JOIN revisions v ON v.key = e.key WHERE e.feed_id = feeds.id), 0);
UPDATE feeds SET seen_at = polled_at WHERE failures = 0 AND seen_at <> 0 AND seen_at < polled_at;
UPDATE feeds SET auth_address = '' WHERE auth_user = '' AND auth_password = '';

-- States.

DROP TABLE counts;
DROP INDEX states_by_date, states_by_feed, states_unread, states_starred, states_updated, states_by_batch;
ALTER TABLE states ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1, DROP CONSTRAINT states_pkey, ADD PRIMARY KEY (account_id, key);
ALTER TABLE states ALTER COLUMN account_id DROP DEFAULT;
ALTER TABLE states ADD COLUMN arrival BIGINT NOT NULL DEFAULT 0, ADD COLUMN played BIGINT NOT NULL DEFAULT 0;
CREATE INDEX states_by_date ON states (account_id, dated, key);
CREATE INDEX states_by_feed ON states (account_id, feed_id, dated, key);
CREATE INDEX states_unread ON states (account_id, dated, key) WHERE unread;
CREATE INDEX states_starred ON states (account_id, dated, key) WHERE starred;
CREATE INDEX states_updated ON states (account_id, dated, key) WHERE updated;
CREATE INDEX states_unlisted ON states (account_id, dated, key) WHERE NOT listed;
CREATE INDEX states_by_batch ON states (account_id, batch) WHERE batch <> 0;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION count_states() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE subscriptions SET entries = subscriptions.entries + moved.entries, unread = subscriptions.unread + moved.unread
    FROM (
        SELECT account_id, feed_id, sum(entries) AS entries, sum(unread) AS unread
        FROM (
            -- A row that moves to another feed counts there both before and after.
            SELECT account_id, max(feed_id) FILTER (WHERE sign = 1) AS feed_id,
                sum(sign * listed::int) AS entries, sum(sign * (listed AND unread AND NOT muted)::int) AS unread
            FROM (SELECT 1 AS sign, * FROM new_states UNION ALL SELECT -1, * FROM old_states) AS both_states
            GROUP BY account_id, key
        ) AS by_entry
        GROUP BY account_id, feed_id
    ) AS moved
    WHERE subscriptions.account_id = moved.account_id AND subscriptions.feed_id = moved.feed_id
        AND (moved.entries <> 0 OR moved.unread <> 0);
    RETURN NULL;
END
$$;
-- +goose StatementEnd

-- The change log.

CREATE TABLE account_changes (
    account_id BIGINT NOT NULL,
    seq        BIGINT NOT NULL,
    kind       TEXT   NOT NULL,
    copy_of    BIGINT NOT NULL,
    PRIMARY KEY (account_id, seq)
);
INSERT INTO account_changes (account_id, seq, kind, copy_of) SELECT 1, seq, kind, copy_of FROM changes;
-- With these, a statement is planned for the largest account and not for the average one.
ALTER TABLE states ALTER COLUMN account_id SET (n_distinct = 1);
ALTER TABLE account_changes ALTER COLUMN account_id SET (n_distinct = 1);
-- Autovacuum does not notice a new column.
ANALYZE states (account_id);
ALTER TABLE changes
    DROP COLUMN copy_of,
    ADD COLUMN account_id BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN edited BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN arrives_read BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN other_revision BIGINT NOT NULL DEFAULT 0;
UPDATE changes SET account_id = 1 WHERE kind = 'removed' OR kind = 'restored' AND backlog;

CREATE TABLE unnumbered_changes (
    feed_id BIGINT NOT NULL,
    number  BIGINT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (feed_id, number)
);

-- Polls that commit side by side draw their keys and article numbers from these.
CREATE SEQUENCE entries_keys;
CREATE SEQUENCE copies_articles;
SELECT setval('entries_keys', coalesce(max(key), 0) + 1, FALSE) FROM entries;
SELECT setval('copies_articles', coalesce(max(article), 0) + 1, FALSE) FROM copies;

-- What else belongs to an account.

ALTER TABLE folders ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1, DROP CONSTRAINT folders_pkey, ADD PRIMARY KEY (account_id, feed_id, name);
ALTER TABLE folders ALTER COLUMN account_id DROP DEFAULT;
ALTER TABLE cursors ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1, DROP CONSTRAINT cursors_pkey, ADD PRIMARY KEY (account_id, name);
ALTER TABLE cursors ALTER COLUMN account_id DROP DEFAULT;
ALTER TABLE views ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1, DROP CONSTRAINT views_pkey, ADD PRIMARY KEY (account_id, name);
ALTER TABLE views ALTER COLUMN account_id DROP DEFAULT;

CREATE TABLE deliveries (
    account_id BIGINT NOT NULL,
    recipient  TEXT COLLATE "C" NOT NULL,
    key        BIGINT NOT NULL,
    PRIMARY KEY (account_id, recipient, key)
);
INSERT INTO deliveries (account_id, recipient, key) SELECT 1, audience, key FROM told;
DROP TABLE told;

ALTER TABLE tokens ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1;
ALTER TABLE tokens ADD COLUMN used_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1;

ALTER TABLE mutes RENAME TO rules;
ALTER TABLE rules ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1;
ALTER TABLE rules ADD COLUMN action TEXT NOT NULL DEFAULT 'mute';
ALTER TABLE rules ADD COLUMN removed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rules ADD COLUMN evaluated_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE rules ADD COLUMN evaluated_feeds TEXT NOT NULL DEFAULT '[]';
UPDATE settings SET name = 'last of rules' WHERE name = 'last of mutes';
UPDATE states SET muted = FALSE WHERE muted AND key NOT IN (SELECT key FROM entries WHERE pruned);

ALTER TABLE hooks ADD COLUMN account_id BIGINT NOT NULL DEFAULT 1;
ALTER TABLE hooks ADD COLUMN template TEXT NOT NULL DEFAULT '';
ALTER TABLE hooks ADD COLUMN body TEXT NOT NULL DEFAULT '';
ALTER TABLE hooks ADD COLUMN headers TEXT NOT NULL DEFAULT '';
ALTER TABLE hooks ADD COLUMN events TEXT NOT NULL DEFAULT 'changes';
ALTER TABLE hooks ADD COLUMN public_only BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE hooks ADD COLUMN stopped BOOLEAN NOT NULL DEFAULT FALSE;
CREATE TABLE hook_stars (
    account_id BIGINT  NOT NULL,
    hook_id    BIGINT  NOT NULL,
    seq        BIGINT  NOT NULL,
    key        BIGINT  NOT NULL,
    at         BIGINT  NOT NULL,
    PRIMARY KEY (account_id, hook_id, seq)
);

CREATE TABLE submissions (
    account_id   BIGINT  NOT NULL,
    form_hash    BIGINT  NOT NULL,
    content_hash BIGINT  NOT NULL,
    at           BIGINT  NOT NULL,
    PRIMARY KEY (account_id, form_hash)
);

CREATE TABLE articles (
    account_id  BIGINT  NOT NULL,
    key         BIGINT  NOT NULL,
    feed_id     BIGINT  NOT NULL,
    html        BYTEA,
    base        TEXT NOT NULL DEFAULT '',
    selector    TEXT NOT NULL DEFAULT '',
    blocks      TEXT NOT NULL DEFAULT 'null',
    imported    BOOLEAN NOT NULL DEFAULT FALSE,
    failure     TEXT NOT NULL DEFAULT '',
    tries       BIGINT  NOT NULL DEFAULT 0,
    next_try_at BIGINT  NOT NULL DEFAULT 0,
    PRIMARY KEY (account_id, key)
);
CREATE INDEX articles_by_key ON articles (key);
CREATE INDEX articles_by_feed ON articles (account_id, feed_id, key);
CREATE INDEX articles_due ON articles (account_id, next_try_at) WHERE next_try_at <> 0;

CREATE TABLE imported_entries (
    account_id  BIGINT  NOT NULL,
    item_hash   BIGINT  NOT NULL,
    source_hash BIGINT  NOT NULL,
    key         BIGINT  NOT NULL,
    name_hash   BIGINT  NOT NULL,
    link_hash   BIGINT  NOT NULL,
    title_hash  BIGINT  NOT NULL,
    text_hash   BIGINT  NOT NULL,
    was_read    BOOLEAN NOT NULL,
    was_starred BOOLEAN NOT NULL,
    was_played  BIGINT  NOT NULL,
    PRIMARY KEY (item_hash, account_id)
);
CREATE INDEX imported_by_key ON imported_entries (account_id, key);
CREATE INDEX imported_by_link ON imported_entries (account_id, link_hash);
CREATE INDEX imported_by_title ON imported_entries (account_id, title_hash);
CREATE TABLE imported_settings (
    account_id BIGINT  NOT NULL,
    hash       BIGINT  NOT NULL,
    PRIMARY KEY (account_id, hash)
);

-- What else belongs to a feed.

CREATE TABLE polls (
    feed_id   BIGINT  NOT NULL,
    at        BIGINT  NOT NULL,
    body_hash BIGINT  NOT NULL,
    keys      BYTEA,
    PRIMARY KEY (feed_id, at, body_hash)
);
DELETE FROM settings WHERE name LIKE 'series of feed %';

CREATE TABLE tombstones (
    feed_id    BIGINT NOT NULL,
    id_hash    BIGINT NOT NULL,
    deleted_at BIGINT NOT NULL,
    seen_at    BIGINT NOT NULL,
    PRIMARY KEY (feed_id, id_hash)
);

CREATE TABLE websub (
    feed_id    BIGINT  PRIMARY KEY,
    hub        TEXT    NOT NULL,
    topic      TEXT    NOT NULL,
    token      TEXT    NOT NULL,
    secret     TEXT    NOT NULL,
    renew_at   BIGINT  NOT NULL DEFAULT 0,
    attempts   BIGINT  NOT NULL DEFAULT 0,
    expires_at BIGINT  NOT NULL DEFAULT 0,
    pushed_at  BIGINT  NOT NULL DEFAULT 0
);
CREATE INDEX websub_due ON websub (renew_at);
CREATE UNIQUE INDEX websub_by_token ON websub (token);

CREATE TABLE dictionaries (
    feed_id BIGINT  PRIMARY KEY,
    sample  BYTEA NOT NULL
);

CREATE TABLE icons (
    feed_id       BIGINT  PRIMARY KEY,
    token         TEXT    NOT NULL,
    source_hash   BIGINT  NOT NULL,
    next_check_at BIGINT  NOT NULL,
    media_type    TEXT    NOT NULL,
    data          BYTEA
);
CREATE INDEX icons_by_token ON icons (token);
CREATE INDEX icons_by_source ON icons (source_hash);

-- What is computed again.

DELETE FROM settings WHERE name = 'indexed';
INSERT INTO settings (name, value) SELECT 'stale hashes up to', CAST(key AS TEXT) FROM entries ORDER BY key DESC LIMIT 1;
INSERT INTO settings (name, value) SELECT 'unbound queries', 'yes' WHERE EXISTS (SELECT 1 FROM views) OR EXISTS (SELECT 1 FROM rules);

-- A tsvector forgets positions beyond 16,383, and all but 256 of one word. So the
-- index only says which words an entry has, and phrases are looked for in words.
-- A tsvector holds less than 1 MiB; a longer entry is a candidate for every search.
DROP TABLE search;
CREATE TABLE search (
    key   BIGINT PRIMARY KEY,
    words TEXT COLLATE "C" NOT NULL
);
-- +goose StatementBegin
CREATE FUNCTION lexemes(words TEXT) RETURNS TSVECTOR LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 500 AS $$
BEGIN
    IF octet_length(words) >= 1048576 THEN
        RETURN '*'::tsvector;
    END IF;
    RETURN array_to_tsvector(string_to_array(btrim(words), ' '));
END
$$;
-- +goose StatementEnd
CREATE INDEX search_by_lexeme ON search USING gin (lexemes(words));
