//! Which address a model has, and which key may go there.

use std::time::Duration;

use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Result};

use super::{Address, Provider};

const DEFAULT_TIMEOUT_SECONDS: f64 = 300.0;
const DEFAULT_RETRIES: u32 = 5;

/// Looks up an environment variable.
pub(super) type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(super) struct Settings {
    pub address: Address,
    /// The provider's own service, and not a compatible one.
    pub official: bool,
    /// An error here waits for the first real call, so that a fully logged run needs no key.
    pub key: Result<Option<Key>>,
    pub timeout: Duration,
    pub retries: u32,
}

pub(super) struct Key {
    pub variable: String,
    pub value: String,
}

impl Settings {
    pub fn resolve(
        provider: &Provider,
        spec: &ModelSpec,
        environment: Environment,
    ) -> Result<Self> {
        let read = |name: &str| {
            environment(name)
                .map(|value| value.trim().to_owned())
                .filter(|value| !value.is_empty())
        };
        let own = || Address::parse(provider.base_url, provider.name);
        let address = match (&spec.base_url, read(provider.base_url_variable)) {
            (Some(url), _) => Address::parse(url, "`base_url`")?,
            (None, Some(url)) => Address::parse(&url, provider.base_url_variable)?,
            (None, None) => own()?,
        };
        let official = address.same_origin(&own()?);
        let key_in = |variable: &str| {
            match read(variable) {
            None => Err(Error::input(format!(
                "{}/{} needs a key for {address}, but the environment variable {variable} is not set",
                spec.provider, spec.model
            ))
            .with_help(format!("export {variable}, then run the same command again"))),
            Some(value) if !value.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
                Err(Error::input(format!("the key in {variable} has a line break or a character that is not ASCII"))
                    .with_help("copy the key again"))
            }
            Some(value) => Ok(Some(Key { variable: variable.to_owned(), value })),
        }
        };
        // A spec may come from someone else, so its address never gets the default key.
        let paired_by_user = spec.base_url.is_none()
            && !address.has_login()
            && read(provider.key_variable).is_some();
        let key = match &spec.api_key_env {
            Some(variable) => key_in(variable),
            None if official || paired_by_user => key_in(provider.key_variable),
            None => Ok(None),
        };
        Ok(Self {
            address,
            official,
            key,
            timeout: Duration::from_secs_f64(spec.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)),
            retries: spec.retries.unwrap_or(DEFAULT_RETRIES),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::PROVIDERS;

    const KEY: (&str, &str) = ("OPENAI_API_KEY", "sk-default\n");
    const OPENAI: &str = "https://api.openai.com/v1";
    const OTHER: &str = "http://127.0.0.1:8000/v1";

    fn resolve(
        base_url: Option<&str>,
        api_key_env: Option<&str>,
        variables: &[(&str, &str)],
    ) -> (String, Result<Option<String>>) {
        let spec = ModelSpec {
            base_url: base_url.map(Into::into),
            api_key_env: api_key_env.map(Into::into),
            ..ModelSpec::new("openai", "m")
        };
        let environment = |name: &str| {
            variables
                .iter()
                .find(|v| v.0 == name)
                .map(|v| v.1.to_owned())
        };
        let settings = Settings::resolve(&PROVIDERS[0], &spec, &environment).unwrap();
        (
            settings.address.to_string(),
            settings.key.map(|key| key.map(|key| key.value)),
        )
    }

    #[test]
    fn the_default_key_goes_only_to_openai_or_to_the_address_in_the_environment() {
        let sent = Ok(Some("sk-default".to_owned()));
        assert_eq!(resolve(None, None, &[KEY]), (OPENAI.into(), sent.clone()));
        assert_eq!(resolve(Some(OPENAI), None, &[KEY]).1, sent);
        assert_eq!(
            resolve(None, None, &[KEY, ("OPENAI_BASE_URL", OTHER)]),
            (OTHER.into(), sent)
        );
        for url in [
            OTHER,
            "http://api.openai.com/v1",
            "https://api.openai.com.example/v1",
        ] {
            assert_eq!(resolve(Some(url), None, &[KEY]), (url.into(), Ok(None)));
        }
    }

    #[test]
    fn a_local_endpoint_needs_no_key() {
        assert_eq!(resolve(Some(OTHER), None, &[]).1, Ok(None));
        assert_eq!(
            resolve(None, None, &[("OPENAI_BASE_URL", OTHER)]).1,
            Ok(None)
        );
    }

    #[test]
    fn a_missing_key_is_named_and_no_other_takes_its_place() {
        let missing = |result: (_, Result<_>)| result.1.unwrap_err().to_string();
        assert!(missing(resolve(None, Some("MINE"), &[KEY])).contains("MINE is not set"));
        assert!(missing(resolve(None, None, &[])).contains("OPENAI_API_KEY is not set"));
    }
}
