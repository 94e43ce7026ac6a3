//! The environment variables of Python's `huggingface_hub`, read as it reads them, and our mirror.

use std::path::PathBuf;

use ragtrial_core::{Error, Result};

#[derive(Clone)]
pub struct Settings {
    pub endpoint: String,
    /// Unknown when there is no home folder and no variable names one.
    pub cache: Option<PathBuf>,
    /// Where we keep what is not a hub's file. The last part is the version of its layout.
    pub assets: Option<PathBuf>,
    /// Serves `https://HOST/PATH` at `MIRROR/HOST/PATH`.
    pub mirror: Option<String>,
    pub offline: bool,
    pub token: Option<String>,
}

impl Settings {
    pub fn from_environment() -> Self {
        Self::read(|name| std::env::var(name).ok())
    }

    pub fn asset(&self, path: &str) -> Result<PathBuf> {
        let assets = self.assets.as_ref().ok_or_else(|| {
            Error::input("there is no home folder to keep datasets in").with_help("set HF_HOME")
        })?;
        Ok(assets.join(path))
    }

    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Self {
        let text = |name: &str| variable(name).and_then(trimmed);
        let path = |name: &str| {
            let path = PathBuf::from(text(name)?);
            match path.strip_prefix("~") {
                Ok(rest) => Some(std::env::home_dir()?.join(rest)),
                Err(_) => Some(path),
            }
        };
        let home = path("HF_HOME").or_else(|| {
            let caches =
                path("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
            Some(caches?.join("huggingface"))
        });
        let in_home = |name| home.as_ref().map(|home| home.join(name));
        let saved_token = || {
            let file = path("HF_TOKEN_PATH").or_else(|| in_home("token"))?;
            trimmed(std::fs::read_to_string(file).ok()?)
        };
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            endpoint: endpoint.trim_end_matches('/').into(),
            cache: path("HF_HUB_CACHE")
                .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
                .or_else(|| in_home("hub")),
            assets: in_home("assets/ragtrial/v1"),
            mirror: text("RAGTRIAL_MIRROR").map(|mirror| mirror.trim_end_matches('/').into()),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "on" | "yes" | "true")),
            token: text("HF_TOKEN").or_else(saved_token),
        }
    }
}

fn trimmed(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
