//! The environment variables of Python's `huggingface_hub`, read as it reads them.

use std::path::PathBuf;

pub struct Settings {
    pub endpoint: String,
    /// Unknown when there is no home folder and no variable names one.
    pub cache: Option<PathBuf>,
    pub offline: bool,
    pub token: Option<String>,
}

impl Settings {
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
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "on" | "yes" | "true")),
            token: text("HF_TOKEN").or_else(saved_token),
        }
    }
}

fn trimmed(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
