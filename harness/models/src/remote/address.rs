//! An endpoint's base URL.

use std::fmt;
use std::net::IpAddr;

use ragtrial_core::{Error, Result};
use reqwest::Url;

/// Displays without credentials.
pub(crate) struct Address(Url);

impl Address {
    /// An error names `source` and never quotes `text`, which may hold a password.
    pub fn parse(text: &str, source: &str) -> Result<Self> {
        let invalid = |cause: &dyn fmt::Display| {
            Error::input(format!("{source} is not a valid address: {cause}"))
                .with_help("write it like http://127.0.0.1:8000/v1")
        };
        let mut url = Url::parse(text.trim()).map_err(|cause| invalid(&cause))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(invalid(&"it must start with http:// or https://"));
        }
        // People paste the whole address from a curl example.
        let path = url.path().trim_end_matches('/');
        let calls = [
            "/chat/completions",
            "/messages",
            "/embeddings",
            "/embed",
            "/rerank",
        ];
        let base = calls.iter().find_map(|call| path.strip_suffix(call));
        let path = base.unwrap_or(path).to_owned();
        url.set_path(&path);
        url.set_fragment(None);
        Ok(Self(url))
    }

    /// Keeps the query and the credentials.
    pub fn join(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{path}", self.0.path().trim_end_matches('/')));
        url
    }

    /// Without a slash at its end.
    pub fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }

    pub fn push(&mut self, segments: &[&str]) {
        if let Ok(mut path) = self.0.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
    }

    pub fn has_parameter(&self, name: &str) -> bool {
        self.0.query_pairs().any(|(given, _)| given == name)
    }

    pub fn add_parameter(&mut self, name: &str, value: &str) {
        self.0.query_pairs_mut().append_pair(name, value);
    }

    /// Whether it is HTTPS to `host`, or to a host under it if that starts with a dot.
    pub fn is_safely_at(&self, host: &str) -> bool {
        let own = self.0.host_str().unwrap_or_default();
        self.is_encrypted() && (own == host || host.starts_with('.') && own.ends_with(host))
    }

    pub fn same_origin(&self, other: &Self) -> bool {
        self.0.origin() == other.0.origin()
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_this_machine(&self) -> bool {
        let host = self
            .0
            .host_str()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        host == "localhost"
            || host
                .parse()
                .is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified())
    }

    pub fn has_login(&self) -> bool {
        !self.0.username().is_empty() || self.0.password().is_some()
    }

    /// The password (or a lone user name, which is then a token) and keys in the query, both as
    /// written and decoded.
    pub fn secrets(&self) -> Vec<String> {
        let login = self.0.password().unwrap_or(self.0.username());
        let in_query = self.parameters().filter(|parameter| is_secret(parameter));
        let written = in_query
            .filter_map(|parameter| Some(parameter.split_once('=')?.1))
            .chain([login]);
        written
            .flat_map(|secret| [secret.to_owned(), self.decode(secret)])
            .collect()
    }

    fn parameters(&self) -> impl Iterator<Item = &str> {
        self.0.query().unwrap_or_default().split_terminator('&')
    }

    /// `Url` offers percent-decoding only for a query.
    fn decode(&self, text: &str) -> String {
        let mut url = self.0.clone();
        url.set_query(Some(&format!(
            "={}",
            text.replace('+', "%2B").replace('&', "%26")
        )));
        url.query_pairs().map(|(_, value)| value).collect()
    }
}

fn is_secret(parameter: &str) -> bool {
    let name = parameter
        .split('=')
        .next()
        .unwrap_or_default()
        .to_lowercase();
    [
        "key",
        "token",
        "secret",
        "pass",
        "auth",
        "sig",
        "code",
        "credential",
    ]
    .iter()
    .any(|word| name.contains(word))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.0.origin().ascii_serialization(),
            self.0.path().trim_end_matches('/')
        )?;
        let public: Vec<_> = self
            .parameters()
            .filter(|parameter| !is_secret(parameter))
            .collect();
        if public.is_empty() {
            Ok(())
        } else {
            write!(f, "?{}", public.join("&"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_sent_but_never_shown() {
        let address =
            Address::parse("https://me:p%40ss@host/v1/?api-version=1&key=k3y", "").unwrap();
        assert_eq!(address.to_string(), "https://host/v1?api-version=1");
        assert_eq!(address.secrets(), ["k3y", "k3y", "p%40ss", "p@ss"]);
        assert_eq!(
            address.join("x").as_str(),
            "https://me:p%40ss@host/v1/x?api-version=1&key=k3y"
        );
    }

    #[test]
    fn ways_to_write_one_address_are_one_endpoint() {
        for text in [
            "http://HOST:80/v1",
            " http://host/v1/ ",
            "http://host/v1/chat/completions",
        ] {
            assert_eq!(
                Address::parse(text, "").unwrap().to_string(),
                "http://host/v1"
            );
        }
    }
}
