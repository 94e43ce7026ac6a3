//! What an installed command can do in an empty folder.

use crate::fixture::{Sandbox, repository};

#[test]
fn the_starter_configs_run_from_an_empty_folder() {
    let sandbox = Sandbox::new();
    let offline = ["run", "configs/offline.yaml"];
    sandbox
        .ragtrial(&offline)
        .fails(2, "`ragtrial init` writes");
    let said = sandbox.ragtrial(&["init"]).succeeds();
    assert!(
        said.contains("ragtrial run configs/quickstart.yaml"),
        "{said}"
    );
    sandbox.ragtrial(&offline).succeeds();
    sandbox.ragtrial(&["run", "configs/system.yaml"]).succeeds();
    for folder in ["configs", "datasets"] {
        for (name, bytes) in sandbox.files(folder) {
            assert_eq!(bytes, std::fs::read(repository(folder).join(name)).unwrap());
        }
    }
    let configs = repository("configs").read_dir().unwrap().count();
    assert_eq!(sandbox.files("configs").len(), configs);
}

#[test]
fn a_file_of_the_users_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("configs/offline.yaml", "mine");
    assert!(sandbox.ragtrial(&["init"]).succeeds().contains("kept 1"));
    assert_eq!(sandbox.read("configs/offline.yaml"), "mine");
}
