//! `s3://BUCKET/KEY`.

use std::fmt;
use std::path::Path;

use object_store::path::Path as Key;
use ragtrial_core::{Error, Result};

const SCHEME: &str = "s3://";

pub fn is_address(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.starts_with(SCHEME))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub bucket: String,
    pub key: Key,
}

impl Address {
    /// `None` for a local path.
    pub fn of(path: &Path) -> Result<Option<Self>> {
        let Some(rest) = path.to_str().and_then(|text| text.strip_prefix(SCHEME)) else {
            return Ok(None);
        };
        // Joining paths on Windows puts a backslash between them.
        let rest = rest.replace(std::path::MAIN_SEPARATOR, "/");
        let (bucket, key) = rest.split_once('/').unwrap_or((&rest, ""));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        if !bucket.starts_with(|c: char| c.is_ascii_alphanumeric()) || !bucket.chars().all(is_plain)
        {
            // It is not quoted, since it may hold a login.
            return Err(
                Error::input("an s3:// address does not begin with a bucket's name").with_help(
                    "write s3://BUCKET/KEY; the server and the keys come from AWS_* variables",
                ),
            );
        }
        let key = Key::parse(key).map_err(|cause| {
            Error::cannot_read(path, cause).with_help("write it without `..`, `.` or `//`")
        })?;
        let bucket = bucket.to_owned();
        Ok(Some(Self { bucket, key }))
    }

    pub fn parent(&self) -> Self {
        let parts = self.key.parts();
        Self {
            bucket: self.bucket.clone(),
            key: parts
                .take(self.key.parts().count().saturating_sub(1))
                .collect(),
        }
    }

    /// `name` may have several parts.
    pub fn join(&self, name: &str) -> Result<Self> {
        let key = Key::parse(format!("{}/{name}", self.key));
        Ok(Self {
            bucket: self.bucket.clone(),
            key: key.map_err(|cause| Error::input(format!("{self}: {cause}")))?,
        })
    }

    pub fn name(&self) -> &str {
        self.key.filename().unwrap_or(&self.bucket)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key.as_ref() {
            "" => write!(f, "{SCHEME}{}", self.bucket),
            key => write!(f, "{SCHEME}{}/{key}", self.bucket),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_its_text_and_cannot_lead_upwards() {
        let read = |text: &str| Address::of(Path::new(text));
        let address = read("s3://runs/客服 #1/a%20b/").unwrap().unwrap();
        assert_eq!(address.to_string(), "s3://runs/客服 #1/a%20b");
        assert_eq!(
            address.parent().join("c").unwrap().to_string(),
            "s3://runs/客服 #1/c"
        );
        assert_eq!(read("runs/s3://a"), Ok(None));
        for text in [
            "s3://",
            "s3://../a",
            "s3://runs/../a",
            "s3://id:hunter2@runs/a",
        ] {
            assert!(!read(text).unwrap_err().to_string().contains("hunter2"));
        }
    }
}
