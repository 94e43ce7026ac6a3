//! HTTP requests, for the hub and for any other address.

use std::error::Error as _;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ragtrial_core::Error;
use reqwest::header::{CONTENT_RANGE, CONTENT_TYPE, LOCATION, RANGE};
use reqwest::{Client, Method, Response, StatusCode, Url};

const ATTEMPTS: u32 = 4;
const MOST_REDIRECTS: usize = 10;
/// A mirror may fetch a large file itself before it sends the first byte.
const SILENCE: Duration = Duration::from_secs(120);

pub enum Fault {
    Status(StatusCode),
    /// Worth another attempt.
    Transfer(String),
    Disk(Error),
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        // The URL may be a signed one, or hold a mirror's password.
        let error = error.without_url();
        let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
        Self::Transfer(root.map_or(error.to_string(), |root| format!("{error}: {root}")))
    }
}

pub async fn retrying<T, F: Future<Output = Result<T, Fault>>>(
    attempt: impl Fn() -> F,
) -> Result<T, Fault> {
    for number in 1..ATTEMPTS {
        match attempt().await {
            Err(Fault::Transfer(_)) => {}
            Err(Fault::Status(code)) if matches!(code.as_u16(), 408 | 429 | 500..) => {}
            settled => return settled,
        }
        tokio::time::sleep(Duration::from_millis(125 << number)).await;
    }
    attempt().await
}

/// What the hub says of a file.
pub struct Metadata {
    pub commit: String,
    pub etag: String,
    pub size: Option<u64>,
}

pub struct Connection {
    client: Client,
    token: Option<String>,
}

impl Connection {
    pub fn new(token: Option<String>) -> Result<Self, Fault> {
        // Redirects are followed by hand: the hub describes a file in the redirect itself.
        let client = ragtrial_models::http::client_builder()
            .redirect(reqwest::redirect::Policy::none())
            .read_timeout(SILENCE)
            .build()?;
        Ok(Self { client, token })
    }

    /// Follows redirects until `enough` accepts one. The token goes only to the hub's own origin.
    async fn send(
        &self,
        method: Method,
        hub: &Url,
        from_byte: u64,
        enough: impl Fn(&Response) -> bool,
    ) -> Result<Response, Fault> {
        let mut url = hub.clone();
        for _ in 0..MOST_REDIRECTS {
            let mut request = self.client.request(method.clone(), url.clone());
            if let Some(token) = self.token.as_ref().filter(|_| url.origin() == hub.origin()) {
                request = request.bearer_auth(token);
            }
            if from_byte > 0 {
                request = request.header(RANGE, format!("bytes={from_byte}-"));
            }
            let response = request.send().await?;
            let status = response.status();
            if status.is_success() || (status.is_redirection() && enough(&response)) {
                return Ok(response);
            }
            let next = header(&response, LOCATION.as_str()).filter(|_| status.is_redirection());
            url = (next.and_then(|next| url.join(next).ok())).ok_or(Fault::Status(status))?;
        }
        Err(Fault::Transfer("too many redirects".into()))
    }

    pub async fn describe(&self, url: &Url) -> Result<Metadata, Fault> {
        let linked = |response: &Response| header(response, "x-linked-etag").is_some();
        let response = self.send(Method::HEAD, url, 0, linked).await?;
        // Both become file names, so nothing but a hash will do.
        let hash = |name: &str| {
            let value = header(&response, name)?
                .trim_start_matches("W/")
                .trim_matches('"');
            crate::file::is_hash(value).then(|| value.to_owned())
        };
        let lacking = |name| Fault::Transfer(format!("the reply has no valid {name} header"));
        let own_size =
            header(&response, "content-length").filter(|_| response.status().is_success());
        Ok(Metadata {
            commit: hash("x-repo-commit").ok_or_else(|| lacking("X-Repo-Commit"))?,
            etag: (hash("x-linked-etag").or_else(|| hash("etag")))
                .ok_or_else(|| lacking("ETag"))?,
            size: (header(&response, "x-linked-size").or(own_size)).and_then(|n| n.parse().ok()),
        })
    }

    /// A small reply, whole.
    pub async fn read(&self, url: &Url) -> Result<Vec<u8>, Fault> {
        let response = self.send(Method::GET, url, 0, |_| false).await?;
        Ok(response.bytes().await?.into())
    }

    /// Completes the file at `path`, going on from what it already holds.
    pub async fn download(
        &self,
        url: &Url,
        path: &Path,
        size: Option<u64>,
        bar: &ProgressBar,
    ) -> Result<(), Fault> {
        let disk = |error| Fault::Disk(Error::cannot_write(path, error));
        let mut held = path.metadata().map_or(0, |file| file.len());
        if size.is_none_or(|size| held >= size) {
            held = 0;
        }
        let mut response = self.send(Method::GET, url, held, |_| false).await?;
        if size.is_none() {
            // A proxy's login page comes with status 200, and no size would give it away.
            let kind = header(&response, CONTENT_TYPE.as_str());
            if kind.is_some_and(|kind| kind.starts_with("text/html")) {
                return Err(Fault::Transfer(
                    "the reply is a web page, not the file".into(),
                ));
            }
            if let Some(length) = response.content_length() {
                bar.set_length(length);
            }
        }
        let range = header(&response, CONTENT_RANGE.as_str());
        if !range.is_some_and(|range| range.starts_with(&format!("bytes {held}-"))) {
            held = 0;
        }
        if held == 0 {
            std::fs::write(path, []).map_err(disk)?;
        }
        let mut file = OpenOptions::new().append(true).open(path).map_err(disk)?;
        while let Some(chunk) = response.chunk().await? {
            file.write_all(&chunk).map_err(disk)?;
            held += chunk.len() as u64;
            bar.set_position(held);
        }
        match size {
            Some(size) if size != held => {
                Err(Fault::Transfer(format!("got {held} of {size} bytes")))
            }
            _ => Ok(()),
        }
    }
}

pub fn progress_bar(label: String, size: Option<u64>) -> ProgressBar {
    let template = "{msg} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ragtrial_models::progress::bars().add(ProgressBar::no_length());
    if let Some(size) = size {
        bar.set_length(size);
    }
    (bar.with_style(style).with_message(label)).with_finish(ProgressFinish::AndClear)
}

/// An address without the password or the signature that it may hold.
pub fn public(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// An address that starts with the value of `variable`.
pub fn parse(url: &str, variable: &str) -> Result<Url, Error> {
    (Url::parse(url).ok())
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| {
            Error::input(format!("{variable} is not an http or https URL"))
                .with_help("write it in full, starting with https://")
        })
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}
