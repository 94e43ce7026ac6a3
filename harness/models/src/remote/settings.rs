//! Which address a model has, and which key may go there.

use std::time::Duration;

use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Result};
use reqwest::header::{HeaderMap, HeaderValue};

use super::presets::{ChatShape, Quirk};
use super::{Address, Provider, anthropic};
use crate::{DEFAULT_TIMEOUT_SECONDS, Environment};

const DEFAULT_RETRIES: u32 = 5;

pub(super) struct Settings {
    provider: &'static Provider,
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
        provider: &'static Provider,
        spec: &ModelSpec,
        environment: &Environment,
    ) -> Result<Self> {
        let address = address(provider, spec, environment)?;
        let own = provider
            .base_url
            .map(|url| Address::parse(url, provider.name));
        let official = own
            .transpose()?
            .is_some_and(|own| address.same_origin(&own))
            || provider
                .other_hosts
                .iter()
                .any(|host| address.is_safely_at(host));
        let needed = |variable: &str| {
            match key_in(variable, environment)? {
            Some(key) => Ok(Some(key)),
            None => Err(Error::input(format!(
                "{}/{} needs a key for {address}, but the environment variable {variable} is not set",
                spec.provider, spec.model
            ))
            .with_help(format!("export {variable} or put it in .env, then run the same command again"))),
        }
        };
        // A spec may come from someone else, so its address never gets the usual key.
        let paired_by_user = spec.base_url.is_none() && !address.has_login();
        let key = match &spec.api_key_env {
            Some(variable) => needed(variable),
            None if official && !provider.self_hosted => needed(provider.key_variable),
            None if official || paired_by_user => key_in(provider.key_variable, environment),
            None => Ok(None),
        };
        let from_variable = spec.base_url.is_none() && !official;
        let key = key.and_then(|key| {
            if let (Some(key), Some(source), true) =
                (&key, provider.base_url_variable, from_variable)
            {
                environment.check_pair(&key.variable, source)?;
            }
            Ok(key)
        });
        Ok(Self {
            provider,
            address,
            official,
            key,
            timeout: Duration::from_secs_f64(spec.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)),
            retries: spec.retries.unwrap_or(DEFAULT_RETRIES),
        })
    }

    /// What goes with every request: the key, in the provider's way.
    pub fn headers(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        let (name, scheme) = if self.provider.chat == Some(ChatShape::Anthropic) {
            headers.insert(
                "anthropic-version",
                HeaderValue::from_static(anthropic::VERSION),
            );
            ("x-api-key", "")
        } else if self.provider.quirk == Some(Quirk::Deployments) && !self.has_entra_token() {
            ("api-key", "")
        } else {
            ("authorization", "Bearer ")
        };
        if let Some(Key { variable, value }) = self.key.as_ref().map_err(Error::clone)? {
            let mut value = HeaderValue::try_from(format!("{scheme}{value}")).map_err(|_| {
                Error::input(format!("the key in {variable} cannot be sent in a header"))
            })?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Ok(headers)
    }

    /// Such a token is a JWT, and Azure's keys have no dots.
    fn has_entra_token(&self) -> bool {
        let mut key = self.key.iter().flatten();
        key.any(|key| key.value.starts_with("eyJ") && key.value.contains('.'))
    }
}

fn key_in(variable: &str, environment: &Environment) -> Result<Option<Key>> {
    match environment.get(variable)? {
        Some(value) if !value.bytes().all(|byte| matches!(byte, b' '..=b'~')) => Err(Error::input(
            format!("the key in {variable} has a line break or a character that is not ASCII"),
        )
        .with_help("copy the key again")),
        value => Ok(value.map(|value| Key {
            variable: variable.to_owned(),
            value,
        })),
    }
}

fn address(provider: &Provider, spec: &ModelSpec, environment: &Environment) -> Result<Address> {
    let variable = provider.base_url_variable.unwrap_or_default();
    let mut address = if let Some(url) = &spec.base_url {
        Address::parse(url, "`base_url`")?
    } else if let Some(url) = environment.address(variable)? {
        Address::parse(&url, variable)?
    } else if let Some(url) = provider.base_url {
        Address::parse(url, provider.name)?
    } else {
        return Err(
            Error::input(format!("{}/{} has no address", spec.provider, spec.model)).with_help(
                format!("set `base_url` or {variable} to https://RESOURCE.openai.azure.com"),
            ),
        );
    };
    if provider.quirk == Some(Quirk::Deployments) {
        return deployment(address, &spec.model, environment);
    }
    // Anthropic's own clients take an address without the version, and a local server is usually
    // known by its port alone.
    let lacks_version = match provider.chat {
        Some(ChatShape::Anthropic) => !address.path().ends_with("/v1"),
        Some(ChatShape::OpenAi) => provider.self_hosted && address.path().is_empty(),
        None => false,
    };
    if lacks_version {
        address.push(&["v1"]);
    }
    Ok(address)
}

/// Completes an Azure address: to the dated form if a version is given, else to the v1 form.
fn deployment(mut address: Address, name: &str, environment: &Environment) -> Result<Address> {
    const VERSION: &str = "api-version";
    if address.path().ends_with("/v1") {
        return Ok(address);
    }
    if !address.has_parameter(VERSION)
        && let Some(version) = environment.address("OPENAI_API_VERSION")?
    {
        address.add_parameter(VERSION, &version);
    }
    let (named, dated) = (
        address.path().contains("/deployments/"),
        address.has_parameter(VERSION),
    );
    if !named && !address.path().ends_with("/openai") {
        address.push(&["openai"]);
    }
    match (named, dated) {
        (true, true) => {}
        (false, true) => address.push(&["deployments", name]),
        (false, false) => address.push(&["v1"]),
        (true, false) => {
            return Err(
                Error::input(format!("{address} names a deployment but no version")).with_help(
                    "end it with ?api-version=..., or give the resource's address alone",
                ),
            );
        }
    }
    Ok(address)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::presets::{PROVIDERS, provider};

    const KEY: (&str, &str) = ("OPENAI_API_KEY", "sk-default ");
    const OPENAI: &str = "https://api.openai.com/v1";
    const OTHER: &str = "http://127.0.0.1:8000/v1";

    fn settings(spec: &ModelSpec, variables: &[(&str, &str)]) -> Result<Settings> {
        let lines = variables
            .iter()
            .map(|(name, value)| format!("{name}='{value}'\n"));
        let environment = Environment::only(&lines.collect::<String>());
        Settings::resolve(provider(&spec.provider).unwrap(), spec, &environment)
    }

    fn at(provider: &str, base_url: &str) -> ModelSpec {
        ModelSpec {
            base_url: Some(base_url.into()),
            ..ModelSpec::new(provider, "m")
        }
    }

    #[test]
    fn each_usual_key_goes_to_its_own_provider_and_to_no_other_address() {
        let keys: Vec<_> = PROVIDERS.iter().map(|p| (p.key_variable, p.name)).collect();
        let key = |spec| {
            settings(&spec, &keys)
                .unwrap()
                .key
                .unwrap()
                .map(|key| key.value)
        };
        for Provider { name, base_url, .. } in PROVIDERS {
            let own = base_url.unwrap_or("https://mine.openai.azure.com");
            assert_eq!(key(at(name, own)).as_deref(), Some(*name));
            for other in [
                "http://127.0.0.1:1/v1",
                "https://xopenai.azure.com",
                "http://a.openai.azure.com",
            ] {
                assert_eq!(key(at(name, other)), None);
            }
        }
    }

    #[test]
    fn a_local_preset_stays_on_this_machine_and_needs_no_key() {
        for name in ["ollama", "vllm", "llama-server", "tei"] {
            let settings = settings(&ModelSpec::new(name, "m"), &[KEY]).unwrap();
            assert!(settings.address.is_this_machine() && settings.headers().unwrap().is_empty());
        }
    }

    #[test]
    fn an_address_is_completed_as_its_provider_documents_it() {
        let dated = "/openai/deployments/m?api-version=1";
        for (name, given, whole) in [
            ("azure", "/", "/openai/v1"),
            ("azure", "/openai/v1/", "/openai/v1"),
            ("azure", "?api-version=1", dated),
            (
                "azure",
                "/openai/deployments/m/chat/completions?api-version=1",
                dated,
            ),
            ("anthropic", "", "/v1"),
            ("anthropic", "/v1/messages", "/v1"),
            ("ollama", "", "/v1"),
            ("gemini", "/v1beta/openai/", "/v1beta/openai"),
            ("tei", "", ""),
        ] {
            let settings = settings(&at(name, &format!("http://h{given}")), &[]).unwrap();
            assert_eq!(settings.address.to_string(), format!("http://h{whole}"));
        }
        assert!(settings(&at("azure", "http://h/openai/deployments/m"), &[]).is_err());
        assert!(settings(&ModelSpec::new("azure", "m"), &[]).is_err());
    }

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
        let settings = settings(&spec, variables).unwrap();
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
