-- An audit log as version 1 of the format left it. Never change this file.

CREATE TABLE audit_requests (
    id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    fingerprint TEXT NOT NULL,
    outcome TEXT NOT NULL,
    risk DOUBLE PRECISION,
    drift_risk DOUBLE PRECISION,
    queued BIGINT NOT NULL,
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
    source TEXT NOT NULL,
    label TEXT NOT NULL
);
CREATE INDEX audit_labels_by_request ON audit_labels (request_id);
CREATE TABLE audit_migrations (version BIGINT PRIMARY KEY);
INSERT INTO audit_migrations VALUES (1);

INSERT INTO audit_requests VALUES (
    '00000526-5c00-7000-8000-000000000001', 'default', 86400000000, '0000000000000000', 'flagged',
    0.9, NULL, 0,
    '{"prompt":"When did it open?","response":"In 1926.","context":["It opened in 1962.",{"text":"It is red.","id":7,"title":"Paint"}],"user_id":"u1","action":"cite","samples":["In 1962."],"logprobs":[{"token":"In","logprob":-0.1}]}',
    '{"hallucination_probability":0.9,"detected_claims":[{"text":"In 1926.","span":{"start":0,"end":8}}]}'
);
INSERT INTO audit_labels VALUES (
    '00000526-5c01-7000-8000-000000000002', '00000526-5c00-7000-8000-000000000001', 86400001000,
    'user', '{"request_id":"00000526-5c00-7000-8000-000000000001","rating":1,"hallucinated":true,"correction":"In 1962.","comment":null}'
), (
    '00000526-5c02-7000-8000-000000000003', '00000526-5c00-7000-8000-000000000001', 86400002000,
    'reviewer', '{"request_id":"00000526-5c00-7000-8000-000000000001","hallucinated":true,"claims":[{"index":0,"supported":false,"span":{"start":0,"end":8}}],"reviewer":null,"comment":null}'
);
