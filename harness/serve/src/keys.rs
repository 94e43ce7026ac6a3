//! API keys, and the tenant of each.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use ragtrial_core::hash::sha256;
use ragtrial_core::{Error, Result};

const SHORTEST_KEY: usize = 16;

/// Tenants by the hash of a key, so that a lookup's time says nothing about any key.
pub struct Keys(HashMap<String, Arc<str>>);

impl Keys {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::cannot_read(path, cause))?;
        Self::parse(&ragtrial_models::decode(&bytes), &path.to_string_lossy())
    }

    /// `TENANT=KEY`, on lines or between commas. No error quotes the text.
    pub fn parse(text: &str, source: &str) -> Result<Self> {
        let help = "write TENANT=KEY on each line; `openssl rand -hex 24` makes a key";
        let mut keys = HashMap::new();
        let text = text.replace("\r\n", "\n");
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let refuse = |cause| Error::input(cause).at(format!("{source}, line {number}"));
            let entries = line
                .split(',')
                .filter(|_| !line.trim_start().starts_with('#'));
            for entry in entries.filter(|entry| !entry.trim().is_empty()) {
                let (tenant, key) = pair(entry).map_err(|cause| refuse(cause).with_help(help))?;
                let earlier = keys.insert(sha256(key), Arc::from(tenant));
                if earlier.is_some_and(|earlier: Arc<str>| *earlier != *tenant) {
                    let cause = "another tenant has the same key".to_owned();
                    return Err(refuse(cause).with_help("give each tenant its own"));
                }
            }
        }
        match keys.is_empty() {
            true => Err(Error::input(format!("{source} holds no key")).with_help(help)),
            false => Ok(Self(keys)),
        }
    }

    pub(crate) fn tenant(&self, key: &str) -> Option<&Arc<str>> {
        self.0.get(&sha256(key))
    }

    pub(crate) fn tenants(&self) -> impl Iterator<Item = &Arc<str>> {
        self.0.values()
    }
}

fn pair(entry: &str) -> Result<(&str, &str), String> {
    let (tenant, key) = entry.split_once('=').ok_or("there is no `=`")?;
    let (tenant, key) = (tenant.trim(), key.trim().trim_matches(['"', '\'']));
    if tenant.is_empty()
        || !tenant
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    {
        return Err("a tenant's name is letters, digits, `-`, `_` and `.`".to_owned());
    }
    if key.len() < SHORTEST_KEY || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(format!(
            "a key is at least {SHORTEST_KEY} ASCII characters, without spaces"
        ));
    }
    Ok((tenant, key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tenant_may_have_several_keys_however_the_file_is_laid_out() {
        let text =
            "# a, b\r\n甲 = \"0123456789abcdef\"\r\n\r\nb=0123456789abcde==, 甲=aaaaaaaaaaaaaaaa";
        let keys = Keys::parse(text, "keys").unwrap();
        let tenant = |key| keys.tenant(key).map(|tenant| &**tenant);
        assert_eq!(tenant("0123456789abcdef"), Some("甲"));
        assert_eq!(tenant("aaaaaaaaaaaaaaaa"), Some("甲"));
        assert_eq!(tenant("0123456789abcde=="), Some("b"));
        assert_eq!(tenant(""), None);
    }

    #[test]
    fn an_error_names_the_line_and_never_the_key() {
        for (text, cause) in [
            ("\nsecretsecretsecret", "keys, line 2: there is no `=`"),
            ("a=secret", "keys, line 1: a key is at least 16"),
            (
                "a=secretsecretsecret\nb=secretsecretsecret",
                "keys, line 2: another tenant",
            ),
            ("# a=secretsecretsecret", "keys holds no key"),
        ] {
            let error = Keys::parse(text, "keys").err().unwrap().to_string();
            assert!(
                error.starts_with(cause) && !error.contains("secret"),
                "{error}"
            );
        }
    }
}
