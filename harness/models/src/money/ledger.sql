-- One row for each paid call. It is written with the call's worst case before the call is sent.
CREATE TABLE IF NOT EXISTS spending (
    id       INTEGER PRIMARY KEY,
    key      TEXT NOT NULL,
    model    TEXT NOT NULL,
    endpoint TEXT,
    settled  INTEGER NOT NULL,
    usage    TEXT NOT NULL,    -- JSON
    usd      REAL              -- at the price of that time
);

-- The hash of each spec that has used up its budget.
CREATE TABLE IF NOT EXISTS exhausted (spec TEXT PRIMARY KEY NOT NULL);
