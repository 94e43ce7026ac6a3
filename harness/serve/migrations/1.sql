-- Runs as it is on SQLite and on PostgreSQL. Times are microseconds since 1970, in UTC.

CREATE TABLE audit_requests (
    id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    -- The fingerprint of the detector's configuration.
    fingerprint TEXT NOT NULL,
    outcome TEXT NOT NULL,
    risk DOUBLE PRECISION,
    -- The risk that is compared with the calibration's.
    drift_risk DOUBLE PRECISION,
    -- 1 while it waits for a reviewer.
    queued BIGINT NOT NULL,
    -- Both as JSON, as the routes take and give them.
    request TEXT NOT NULL,
    result TEXT NOT NULL
);
CREATE INDEX audit_requests_by_tenant ON audit_requests (tenant, received_at, id);
CREATE INDEX audit_requests_by_time ON audit_requests (received_at);
CREATE INDEX audit_requests_queued ON audit_requests (tenant, received_at, id) WHERE queued = 1;

CREATE TABLE audit_labels (
    id TEXT PRIMARY KEY,
    request_id TEXT NOT NULL REFERENCES audit_requests (id) ON DELETE CASCADE,
    received_at BIGINT NOT NULL,
    -- 'reviewer' or 'user'.
    source TEXT NOT NULL,
    -- As JSON.
    label TEXT NOT NULL
);
CREATE INDEX audit_labels_by_request ON audit_labels (request_id);
