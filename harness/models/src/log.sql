CREATE TABLE IF NOT EXISTS calls (
    key          TEXT PRIMARY KEY NOT NULL,
    model        TEXT NOT NULL,    -- provider/model
    endpoint     TEXT,             -- of a remote model, without credentials
    model_sha256 TEXT,             -- of a local model's files
    run          INTEGER,          -- null when all runs share the call
    attempt      INTEGER NOT NULL,
    latency_ms   REAL,             -- null for a call in a batch
    response     TEXT NOT NULL,    -- JSON
    request      TEXT NOT NULL     -- JSON; last, so that a look-up need not read past it
);
CREATE TABLE IF NOT EXISTS invocations (
    number       INTEGER PRIMARY KEY,
    wrote_tables INTEGER NOT NULL DEFAULT 0  -- a replay follows the last one that did
);
-- The calls that each invocation made itself.
CREATE TABLE IF NOT EXISTS outcomes (
    key          TEXT NOT NULL,
    invocation   INTEGER NOT NULL,
    failure      TEXT,             -- null when the reply is in `calls`
    PRIMARY KEY (key, invocation)
) WITHOUT ROWID;
-- What a spec leaves to the environment or to files.
CREATE TABLE IF NOT EXISTS models (
    name         TEXT NOT NULL,
    invocation   INTEGER NOT NULL,
    info         TEXT NOT NULL,    -- JSON
    PRIMARY KEY (name, invocation, info)
) WITHOUT ROWID;
