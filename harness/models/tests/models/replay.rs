use std::sync::Arc;

use futures::future::BoxFuture;
use ragtrial_core::Result;
use ragtrial_core::spec::ModelSpec;
use ragtrial_models::*;
use tempfile::tempdir;

use crate::fake::Fake;
use crate::{chat, run};

struct Files;

impl LocalModels for Files {
    fn open_model<'a>(&'a self, _: &'a ModelSpec) -> BoxFuture<'a, Result<Arc<dyn Backend>>> {
        Box::pin(async { Ok(Fake::counting("local/tuned") as Arc<dyn Backend>) })
    }
}

#[tokio::test]
async fn a_local_model_replays_without_its_files() {
    let (first, second) = (tempdir().unwrap(), tempdir().unwrap());
    let spec = |name: &str| ModelSpec::new("local", name);
    let folder = first.path().join("tuned").display().to_string();
    let options = DoorOptions {
        local: Some(Arc::new(Files)),
        ..DoorOptions::default()
    };
    let door = Door::open(first.path(), options).unwrap();
    let original = door.model(&spec(&folder)).await.unwrap();
    original.chat(chat("q"), &run(1)).await.unwrap();
    door.mark_for_replay().unwrap();

    let options = DoorOptions {
        replay: Some(first.path().into()),
        ..DoorOptions::default()
    };
    let door = Door::open(second.path(), options).unwrap();
    for name in [&folder, "./tuned"] {
        let model = door.model(&spec(name)).await.unwrap();
        assert_eq!(model.info(), original.info());
        assert_eq!(model.chat(chat("q"), &run(1)).await.unwrap().text, "1");
    }
    let error = door
        .model(&spec("owner/other"))
        .await
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("local/owner/other is not in the call log"),
        "{error}"
    );
    assert!(error.ends_with("tuned"), "{error}");
}
