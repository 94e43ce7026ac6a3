//! Blocking requests to one bucket, with the settings of the `AWS_*` variables.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use futures::TryStreamExt;
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey as Setting};
use object_store::{GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt, RetryConfig};
use ragtrial_core::{Error, Result};
use tokio::runtime::{Builder, Runtime};

use crate::address::Address;

/// A request has 30 seconds, so a large file goes in parts. An upload may have 10,000.
const PART_BYTES: u64 = 8 << 20;
const MOST_PARTS: u64 = 9_000;
const RETRIES: usize = 6;
const PATIENCE: Duration = Duration::from_secs(90);

pub struct Bucket {
    store: AmazonS3,
    runtime: Runtime,
    /// The server, which is empty for Amazon's.
    pub endpoint: String,
    secrets: Vec<String>,
}

/// One object below an address.
pub struct Object {
    /// From that address on, with `/` between its parts.
    pub name: String,
    pub version: String,
    size: u64,
}

impl Bucket {
    pub fn open(address: &Address) -> Result<Self> {
        ragtrial_models::http::choose_cryptography();
        let mut builder = AmazonS3Builder::from_env()
            .with_bucket_name(&address.bucket)
            .with_retry(RetryConfig {
                max_retries: RETRIES,
                retry_timeout: PATIENCE,
                ..RetryConfig::default()
            });
        let setting = |key| {
            builder
                .get_config_value(&key)
                .filter(|value| !value.is_empty())
        };
        let endpoint = setting(Setting::S3Endpoint).or(setting(Setting::Endpoint));
        let endpoint = endpoint.unwrap_or_default();
        let secrets = [
            Setting::AccessKeyId,
            Setting::SecretAccessKey,
            Setting::Token,
        ];
        let secrets = Vec::from_iter(secrets.into_iter().filter_map(setting));
        let has_role = setting(Setting::WebIdentityTokenFile).is_some();
        let is_web = ["http://", "https://"]
            .iter()
            .any(|scheme| endpoint.starts_with(scheme));
        if !endpoint.is_empty() && (!is_web || endpoint.contains(['@', ' '])) {
            return Err(
                Error::input("AWS_ENDPOINT_URL is not the address of a server")
                    .with_help("write it like http://127.0.0.1:8333, without a login"),
            );
        }
        if endpoint.starts_with("http://") {
            builder = builder.with_allow_http(true);
        }
        // An instance's own role is for Amazon's servers alone.
        if !endpoint.is_empty() && secrets.is_empty() && !has_role {
            builder = builder.with_skip_signature(true);
        }
        let store = builder.build().map_err(|cause| {
            Error::input(format!("cannot open {address}: {cause}")).with_help(CREDENTIALS)
        })?;
        let runtime = Builder::new_current_thread().enable_all().build();
        Ok(Self {
            store,
            runtime: runtime.map_err(|e| Error::unfinished(format!("cannot start: {e}")))?,
            endpoint,
            secrets,
        })
    }

    /// `None` where the address is a folder, or nothing.
    pub fn object(&self, address: &Address) -> Result<Option<Object>> {
        if address.key.as_ref().is_empty() {
            return Ok(None);
        }
        match self.runtime.block_on(self.store.head(&address.key)) {
            Ok(found) => Ok(Object::below(&address.parent(), found)),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(cause) => Err(self.fault("read", address, cause)),
        }
    }

    /// The objects directly in a folder, and the names of its folders.
    pub fn children(&self, folder: &Address) -> Result<(Vec<Object>, Vec<String>)> {
        let listed = self
            .runtime
            .block_on(self.store.list_with_delimiter(Some(&folder.key)));
        let listed = listed.map_err(|cause| self.fault("read", folder, cause))?;
        let objects = listed.objects.into_iter();
        let folders = listed.common_prefixes.iter();
        Ok((
            objects
                .filter_map(|meta| Object::below(folder, meta))
                .collect(),
            folders
                .filter_map(|key| key.filename())
                .map(str::to_owned)
                .collect(),
        ))
    }

    pub fn descendants(&self, folder: &Address) -> Result<Vec<Object>> {
        let listed = self.store.list(Some(&folder.key)).try_collect::<Vec<_>>();
        let listed = self.runtime.block_on(listed);
        let listed = listed.map_err(|cause| self.fault("read", folder, cause))?;
        let mut all = Vec::from_iter(listed.into_iter().filter_map(|m| Object::below(folder, m)));
        // Some tools mark a folder by an empty object.
        let folders = all.iter().filter_map(|object| object.name.rsplit_once('/'));
        let folders = Vec::from_iter(folders.map(|(folder, _)| format!("{folder}/")));
        all.retain(|object| {
            object.size > 0
                || !folders
                    .iter()
                    .any(|f| f.starts_with(&format!("{}/", object.name)))
        });
        Ok(all)
    }

    /// Fails if the object is replaced meanwhile.
    pub fn download(&self, address: &Address, object: &Object, to: &mut File) -> Result<()> {
        for start in (0..object.size).step_by(PART_BYTES as usize) {
            let options = GetOptions {
                range: Some((start..object.size.min(start + PART_BYTES)).into()),
                ..GetOptions::default()
            };
            let part = self.runtime.block_on(async {
                let part = self.store.get_opts(&address.key, options).await?;
                Ok((version(part.meta.e_tag.clone()), part.bytes().await?))
            });
            let (version, bytes) = part.map_err(|cause| self.fault("read", address, cause))?;
            if version != object.version {
                let error = Error::unfinished(format!("{address} changed while it was read"));
                return Err(error.with_help("run the same command again"));
            }
            (to.write_all(&bytes)).map_err(|cause| {
                Error::unfinished(format!("cannot keep a copy of {address}: {cause}"))
            })?;
        }
        Ok(())
    }

    /// Returns the new object's version.
    pub fn upload(&self, from: &Path, address: &Address) -> Result<String> {
        let unreadable = |cause| Error::cannot_read(from, cause);
        let fault = |cause| self.fault("write", address, cause);
        let file = File::open(from).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let part_bytes = PART_BYTES.max(size / MOST_PARTS);
        let next_part = || {
            let mut part = Vec::new();
            let read = (&file).take(part_bytes).read_to_end(&mut part);
            read.map(|_| part).map_err(unreadable)
        };
        let put = self.runtime.block_on(async {
            if size <= part_bytes {
                return self
                    .store
                    .put(&address.key, next_part()?.into())
                    .await
                    .map_err(fault);
            }
            let mut upload = self
                .store
                .put_multipart(&address.key)
                .await
                .map_err(fault)?;
            for _ in 0..size.div_ceil(part_bytes) {
                if let Err(cause) = upload.put_part(next_part()?.into()).await {
                    let _ = upload.abort().await;
                    return Err(fault(cause));
                }
            }
            upload.complete().await.map_err(fault)
        })?;
        Ok(version(put.e_tag))
    }

    pub fn delete(&self, address: &Address) -> Result<()> {
        match self.runtime.block_on(self.store.delete(&address.key)) {
            Ok(()) | Err(object_store::Error::NotFound { .. }) => Ok(()),
            Err(cause) => Err(self.fault("write", address, cause)),
        }
    }

    fn fault(&self, verb: &str, address: &Address, cause: object_store::Error) -> Error {
        let said = (self
            .secrets
            .iter()
            .filter(|secret| secret.len() >= SHORTEST_SECRET))
        .fold(cause.to_string(), |said, secret| {
            said.replace(secret, "[redacted]")
        });
        let message = |cause: &str| format!("cannot {verb} {address}: {cause}");
        let code = said
            .split_once("<Code>")
            .and_then(|(_, rest)| rest.split_once("</Code>"));
        let refused = ["401 Unauthorized", "403 Forbidden"]
            .into_iter()
            .find(|s| said.contains(s));
        match code.map(|(code, _)| code).or(refused) {
            Some("NoSuchBucket") => Error::input(message("there is no such bucket"))
                .with_help("create it, or check AWS_ENDPOINT_URL"),
            Some(code) if refused.is_some() => {
                Error::input(message(&format!("the server refused ({code})"))).with_help(CREDENTIALS)
            }
            _ => Error::unfinished(message(&said)).with_help(format!(
                "check the network, AWS_ENDPOINT_URL and AWS_REGION, and {CREDENTIALS}; then run the same \
                 command again"
            )),
        }
    }
}

const CREDENTIALS: &str =
    "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to a key that may use the bucket";
/// Masking a shorter one would garble the message.
const SHORTEST_SECRET: usize = 6;

impl Object {
    fn below(folder: &Address, meta: ObjectMeta) -> Option<Self> {
        let parts = meta.location.prefix_match(&folder.key)?;
        let parts = Vec::from_iter(parts.map(|part| part.as_ref().to_owned()));
        (!parts.is_empty()).then(|| Self {
            name: parts.join("/"),
            version: version(meta.e_tag),
            size: meta.size,
        })
    }
}

/// Servers quote a tag in some replies and not in others.
fn version(tag: Option<String>) -> String {
    tag.unwrap_or_default().trim_matches('"').to_owned()
}
