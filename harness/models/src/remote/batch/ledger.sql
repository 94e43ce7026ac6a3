CREATE TABLE IF NOT EXISTS batches (
    number   INTEGER PRIMARY KEY,
    format   INTEGER NOT NULL,
    model    TEXT NOT NULL,    -- provider/model
    endpoint TEXT NOT NULL,    -- without credentials
    sha256   TEXT,             -- of the model's `extra_body`
    mark     TEXT NOT NULL,    -- finds the batch while its id is unknown
    id       TEXT,             -- the provider's; null until its reply is read
    state    TEXT NOT NULL     -- pending, missing (the provider denied it once) or closed
);
-- Rows are deleted when their batch is closed: the replies are then in `calls`.
CREATE TABLE IF NOT EXISTS batch_calls (
    batch   INTEGER NOT NULL,
    key     TEXT NOT NULL,     -- also the call's custom_id
    run     INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    chat    TEXT NOT NULL,     -- JSON
    sent    TEXT NOT NULL,     -- JSON: the body, without its messages
    PRIMARY KEY (batch, key)
);
