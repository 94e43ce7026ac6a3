use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use ragtrial_core::hash::sha256;
use ragtrial_core::{ErrorKind, Result};
use ragtrial_local::Candle;
use ragtrial_models::{LocalModels, ModelInfo};
use serde_json::json;
use tempfile::TempDir;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const WEIGHTS: &str = "model.safetensors";

type Files = BTreeMap<&'static str, Vec<u8>>;

/// Enough of a model to open: six parameters.
fn files() -> Files {
    let config = json!({"model_type": "t5", "vocab_size": 3, "d_model": 2, "d_kv": 2, "d_ff": 2,
        "num_heads": 1, "num_layers": 1, "relative_attention_num_buckets": 4,
        "layer_norm_epsilon": 1e-6});
    let header = r#"{"shared.weight":{"dtype":"F32","shape":[3,2],"data_offsets":[0,24]}}"#;
    let weights = [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        &[0; 24],
    ]
    .concat();
    Files::from([
        ("config.json", config.to_string().into()),
        ("tokenizer.json", "{}".into()),
        (WEIGHTS, weights),
    ])
}

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Sound,
    /// Sends only the first ten bytes, unless asked for a range.
    BreaksOff,
    Corrupts,
}

struct Seen {
    at_hub: bool,
    download: Option<String>,
    headers: HeaderMap,
}

/// A hub that, like the real one, redirects to storage at another origin.
struct Hub {
    endpoint: String,
    home: TempDir,
    seen: Arc<Mutex<Vec<Seen>>>,
}

async fn serve(
    seen: &Arc<Mutex<Vec<Seen>>>,
    at_hub: bool,
    answer: impl Fn(&str, &HeaderMap) -> Response + Clone + Send + Sync + 'static,
) -> String {
    let seen = Arc::clone(seen);
    let router = Router::new().fallback(move |method: Method, uri: Uri, headers: HeaderMap| {
        let response = answer(uri.path(), &headers);
        let download = (!at_hub && method == Method::GET).then(|| uri.path()[1..].to_owned());
        seen.lock().unwrap().push(Seen {
            at_hub,
            download,
            headers,
        });
        async { response }
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    address
}

impl Hub {
    async fn start(files: Files, storage: Storage) -> Self {
        let (seen, stored) = (Arc::default(), files.clone());
        let store = serve(&seen, false, move |path, headers| {
            let bytes = stored[&path[1..]].clone();
            match (storage, headers.get("range")) {
                (_, Some(range)) => {
                    assert_eq!(range, "bytes=10-");
                    let range = format!("bytes 10-{}/{}", bytes.len() - 1, bytes.len());
                    let headers = [("content-range", range)];
                    (StatusCode::PARTIAL_CONTENT, headers, bytes[10..].to_vec()).into_response()
                }
                (Storage::BreaksOff, _) => bytes[..bytes.len().min(10)].to_vec().into_response(),
                (Storage::Corrupts, _) => vec![b'x'; bytes.len()].into_response(),
                (Storage::Sound, _) => bytes.into_response(),
            }
        })
        .await;
        let endpoint = serve(&seen, true, move |path, _| {
            let file = path.rsplit('/').next().unwrap();
            let Some(bytes) = files.get(file).filter(|_| path.starts_with("/acme/tiny/")) else {
                return StatusCode::NOT_FOUND.into_response();
            };
            let headers = [
                ("location", format!("{store}/{file}")),
                ("x-repo-commit", COMMIT.into()),
                ("x-linked-etag", format!("\"{}\"", sha256(bytes))),
                ("x-linked-size", bytes.len().to_string()),
            ];
            (StatusCode::FOUND, headers).into_response()
        })
        .await;
        let home = TempDir::new().unwrap();
        Self {
            endpoint,
            home,
            seen,
        }
    }

    async fn open_with(&self, name: &str, offline: &str) -> Result<ModelInfo> {
        let variables = BTreeMap::from([
            ("HF_ENDPOINT", self.endpoint.as_str()),
            ("HF_HOME", self.home.path().to_str().unwrap()),
            ("HF_TOKEN", "test-token"),
            ("HF_HUB_OFFLINE", offline),
        ]);
        let candle = Candle::with_variables(|name| variables.get(name).map(|v| v.to_string()));
        Ok(candle.open(name).await?.info().clone())
    }

    async fn open(&self) -> Result<ModelInfo> {
        self.open_with("acme/tiny", "0").await
    }

    fn cache(&self, path: &str) -> std::path::PathBuf {
        self.home.path().join("hub/models--acme--tiny").join(path)
    }

    fn downloads(&self, file: &str) -> usize {
        let seen = self.seen.lock().unwrap();
        seen.iter()
            .filter(|seen| seen.download.as_deref() == Some(file))
            .count()
    }
}

#[tokio::test]
async fn a_model_lands_in_the_standard_cache_and_then_needs_no_network() {
    let hub = Hub::start(files(), Storage::Sound).await;
    let info = hub.open().await.unwrap();
    assert_eq!(
        (&*info.facts.name, info.parameters),
        ("local/acme/tiny", Some(6))
    );
    assert_eq!(
        std::fs::read_to_string(hub.cache("refs/main")).unwrap(),
        COMMIT
    );
    let snapshot = hub.cache(&format!("snapshots/{COMMIT}/{WEIGHTS}"));
    assert_eq!(std::fs::read(snapshot).unwrap(), files()[WEIGHTS]);
    hub.seen.lock().unwrap().clear();
    assert_eq!(hub.open().await.unwrap(), info);
    assert_eq!(hub.open_with("acme/tiny", "TRUE").await.unwrap(), info);
    assert!(hub.seen.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_folder_has_the_hash_of_the_same_files_on_the_hub_until_one_changes() {
    let hub = Hub::start(files(), Storage::Sound).await;
    let folder = hub.home.path().join("my model");
    std::fs::create_dir(&folder).unwrap();
    for (name, bytes) in files() {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    let facts = async || {
        hub.open_with(folder.to_str().unwrap(), "1")
            .await
            .unwrap()
            .facts
    };
    let published = hub.open().await.unwrap().facts.sha256;
    assert_eq!(facts().await.name, "local/my model");
    assert_eq!(facts().await.sha256, published);
    std::fs::write(folder.join("tokenizer.json"), "{ }").unwrap();
    assert_ne!(facts().await.sha256, published);
}

#[tokio::test]
async fn the_token_goes_to_the_hub_and_nowhere_else() {
    let hub = Hub::start(files(), Storage::Sound).await;
    hub.open().await.unwrap();
    assert_eq!(hub.downloads(WEIGHTS), 1);
    for seen in hub.seen.lock().unwrap().iter() {
        assert_eq!(seen.headers.contains_key("authorization"), seen.at_hub);
    }
}

#[tokio::test]
async fn a_broken_download_goes_on_where_it_stopped() {
    let hub = Hub::start(files(), Storage::BreaksOff).await;
    assert_eq!(hub.open().await.unwrap().parameters, Some(6));
    assert_eq!(hub.downloads(WEIGHTS), 2);
}

#[tokio::test]
async fn two_openers_at_once_download_each_file_once() {
    let hub = Hub::start(files(), Storage::Sound).await;
    let (first, second) = tokio::join!(hub.open(), hub.open());
    assert_eq!(first.unwrap(), second.unwrap());
    assert!(files().keys().all(|file| hub.downloads(file) == 1));
}

#[tokio::test]
async fn a_file_with_the_wrong_hash_is_not_kept() {
    let hub = Hub::start(files(), Storage::Corrupts).await;
    let error = hub.open().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unfinished);
    for part in ["acme/tiny", &hub.endpoint, "SHA-256"] {
        assert!(error.to_string().contains(part), "{error}");
    }
    assert!(error.help().unwrap().contains("configs/offline.yaml"));
    assert_eq!(hub.cache("blobs").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn an_unknown_name_is_bad_input_and_being_offline_is_not() {
    let hub = Hub::start(files(), Storage::Sound).await;
    for (name, offline, kind) in [
        ("acme/other", "0", ErrorKind::Input),
        ("./no/such/folder", "0", ErrorKind::Input),
        ("acme/tiny", "1", ErrorKind::Unfinished),
    ] {
        let error = hub.open_with(name, offline).await.unwrap_err();
        assert_eq!(error.kind(), kind);
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[tokio::test]
async fn an_unsupported_model_is_refused_before_its_weights_are_fetched() {
    let mut files = files();
    files.insert("config.json", r#"{"model_type": "gpt2"}"#.into());
    let hub = Hub::start(files, Storage::Sound).await;
    let error = hub.open().await.unwrap_err();
    assert!(
        error.to_string().contains("\"gpt2\" is not supported"),
        "{error}"
    );
    assert_eq!(hub.downloads(WEIGHTS), 0);
}

#[tokio::test]
async fn every_shard_is_fetched() {
    let mut files = files();
    let shard = files.remove(WEIGHTS).unwrap();
    let index =
        json!({"weight_map": {"a": "1.safetensors", "b": "2.safetensors", "c": "1.safetensors"}});
    files.insert("model.safetensors.index.json", index.to_string().into());
    files.extend([("1.safetensors", shard.clone()), ("2.safetensors", shard)]);
    let hub = Hub::start(files, Storage::Sound).await;
    assert_eq!(hub.open().await.unwrap().parameters, Some(12));
}
