//! The OpenAPI document, whose schemas are made from the types that the routes use.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::problem::Problem;
use crate::wire::*;

const STREAM: &str = "Check an answer as it arrives, over a WebSocket. Send a `Request` with the \
     response so far, and then each `Piece`. Every reply is an `Event`.";

pub fn document() -> Value {
    let mut all = Schemas::new();
    let paths = json!({
        "/detect": all.post::<Request, Detection>("detect", "Check an answer"),
        "/detect/batch": all.post::<Batch, BatchResults>("detectBatch", "Check several answers"),
        "/detect/stream": all.stream(),
        "/feedback": all.post::<Feedback, Receipt>("addFeedback", "Save an end user's word"),
        "/reviews": all.post::<Review, Receipt>("addReview", "Save a reviewer's word"),
        "/requests/{request_id}": with(
            all.get::<Record>("getRequest", "Read a record of the audit log"),
            "parameters",
            json!([{"name": "request_id", "in": "path", "required": true,
                    "schema": {"type": "string"}}]),
        ),
        "/queue": asking::<QueueQuery>(all.get::<Queue>("getQueue", "List what waits for review")),
        "/export": asking::<ExportQuery>(all.text(
            "export",
            "Export the audit log as a dataset",
            "application/x-ndjson",
        )),
        "/stats": asking::<StatsQuery>(all.get::<Stats>("getStats", "Flagged rate and drift")),
        "/health": open(all.get::<Status>("getHealth", "Whether the process answers")),
        "/ready": open(all.get::<Status>("getReady", "Whether the audit log takes writes")),
        "/metrics": all.text("getMetrics", "Prometheus metrics", "application/openmetrics-text"),
    });
    json!({
        "openapi": "3.1.0",
        "info": {"title": "ragtrial", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"key": []}, {}],
        "paths": paths,
        "components": {
            "schemas": all.0.take_definitions(true),
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    })
}

struct Schemas(SchemaGenerator);

impl Schemas {
    fn new() -> Self {
        let mut settings = SchemaSettings::draft2020_12();
        settings.definitions_path = "/components/schemas".into();
        Self(settings.into_generator())
    }

    fn json<T: JsonSchema>(&mut self) -> Value {
        json!({"application/json": {"schema": self.0.subschema_for::<T>()}})
    }

    fn operation(&mut self, id: &str, summary: &str, status: &str, content: Value) -> Value {
        json!({"operationId": id, "summary": summary, "responses": {
            status: {"description": "Done", "content": content},
            "default": {"description": "An error", "content": self.json::<Problem>()},
        }})
    }

    fn get<Reply: JsonSchema>(&mut self, id: &str, summary: &str) -> Value {
        let content = self.json::<Reply>();
        json!({"get": self.operation(id, summary, "200", content)})
    }

    fn text(&mut self, id: &str, summary: &str, kind: &str) -> Value {
        let content = json!({kind: {"schema": {"type": "string"}}});
        json!({"get": self.operation(id, summary, "200", content)})
    }

    fn post<Body: JsonSchema, Reply: JsonSchema>(&mut self, id: &str, summary: &str) -> Value {
        let content = self.json::<Reply>();
        let mut operation = self.operation(id, summary, "200", content);
        operation["requestBody"] = json!({"required": true, "content": self.json::<Body>()});
        json!({"post": operation})
    }

    fn stream(&mut self) -> Value {
        self.json::<Piece>();
        let content = self.json::<Event>();
        json!({"get": self.operation("detectStream", STREAM, "101", content)})
    }
}

fn with(mut path: Value, key: &str, value: Value) -> Value {
    path["get"][key] = value;
    path
}

/// It needs no key.
fn open(path: Value) -> Value {
    with(path, "security", json!([]))
}

fn asking<Query: JsonSchema>(path: Value) -> Value {
    let schema = Query::json_schema(&mut SchemaGenerator::default()).to_value();
    let parameter = |(name, schema): (&String, &Value)| json!({"name": name, "in": "query", "description": schema["description"], "schema": schema});
    let parameters = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(parameter);
    with(path, "parameters", parameters.collect())
}
