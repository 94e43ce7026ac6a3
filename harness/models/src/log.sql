CREATE TABLE IF NOT EXISTS calls (
    key          TEXT PRIMARY KEY NOT NULL,
    model        TEXT NOT NULL,    -- provider/model
    endpoint     TEXT,             -- of a remote model, without credentials
    model_sha256 TEXT,             -- of a local model's files
    run          INTEGER,          -- null when all runs share the call
    attempt      INTEGER NOT NULL,
    latency_ms   REAL NOT NULL,
    response     TEXT NOT NULL,    -- JSON
    request      TEXT NOT NULL     -- JSON; last, so that a look-up need not read past it
);
