//! The providers that a spec may name, and what can be checked without calling them.

use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Result, suggest};

use crate::remote::{Address, PROVIDERS};

const LONGEST_TIMEOUT_SECONDS: f64 = 86_400.0;

pub fn provider_names() -> Vec<&'static str> {
    let remote = PROVIDERS.iter().map(|provider| provider.name);
    remote.chain([ModelSpec::LOCAL]).collect()
}

/// Reads `provider/model`, if the provider is known. The model's name may hold slashes.
pub fn parse_model(text: &str) -> Option<ModelSpec> {
    let (provider, model) = text.split_once('/')?;
    (provider == ModelSpec::PYTHON || provider_names().contains(&provider))
        .then(|| ModelSpec::new(provider, model))
}

/// Checks a model's keys. It reads no file and no variable.
pub fn check_model(spec: &ModelSpec) -> Result<()> {
    let known = provider_names();
    if !spec.is_function() && !known.contains(&spec.provider.as_str()) {
        let compatible = [
            ("openai-compatible", "openai"),
            ("claude", "anthropic"),
            ("azure-openai", "azure"),
            ("azure_openai", "azure"),
            ("google", "gemini"),
            ("dashscope", "qwen"),
            ("llama.cpp", "llama-server"),
            ("llamacpp", "llama-server"),
        ];
        let in_process = ["hf", "huggingface", "candle"].map(|s| (s, ModelSpec::LOCAL));
        let synonyms = [&compatible[..], &in_process].concat();
        return Err(suggest::unknown(
            "provider",
            &spec.provider,
            &known,
            &synonyms,
        ));
    }
    if spec.model.trim().is_empty() {
        return Err(Error::input("the model has no name")
            .with_help(format!("write it as `{}/NAME`", spec.provider)));
    }
    if spec.is_function() {
        return check_function(spec);
    }
    crate::remote::batch::check(spec)?;
    if spec.is_local() {
        check_local(spec)
    } else {
        check_remote(spec)
    }
}

fn check_function(spec: &ModelSpec) -> Result<()> {
    match *spec == ModelSpec::new(&spec.provider, &spec.model) {
        true => Ok(()),
        false => Err(Error::input("provider `python` takes no key but `model`")
            .with_help("remove the others")),
    }
}

fn check_local(spec: &ModelSpec) -> Result<()> {
    if spec.device.is_some() && spec.precision == Some(ragtrial_core::spec::Precision::Int8) {
        return Err(Error::input("`precision: int8` runs only on the CPU")
            .with_help("remove `precision` or `device`"));
    }
    let keys = [
        ("base_url", spec.base_url.is_some()),
        ("api_key_env", spec.api_key_env.is_some()),
        ("extra_body", spec.extra_body.is_some()),
        ("timeout", spec.timeout.is_some()),
        ("retries", spec.retries.is_some()),
        ("price", spec.price.is_some()),
        ("requests_per_minute", spec.requests_per_minute.is_some()),
        ("tokens_per_minute", spec.tokens_per_minute.is_some()),
        ("context_window", spec.context_window.is_some()),
    ];
    match keys.iter().find(|(_, given)| *given) {
        Some((key, _)) => Err(Error::input(format!(
            "`{key}` does not apply to provider `local`, which runs in this process"
        ))
        .with_help("remove it, or use `provider: openai` for a server on this machine")),
        None => Ok(()),
    }
}

fn check_remote(spec: &ModelSpec) -> Result<()> {
    if spec.processing() != Default::default() {
        return Err(
            Error::input("`precision` and `device` apply only to provider `local`")
                .with_help("remove them; an endpoint decides how its model runs"),
        );
    }
    if spec.labels.is_some() || spec.template.is_some() {
        let cause = "`labels` and `template` apply only to provider `local`";
        return Err(Error::input(cause).with_help("remove them"));
    }
    if let Some(base_url) = &spec.base_url {
        Address::parse(base_url, "`base_url`")?;
    }
    if let Some(extra) = &spec.extra_body {
        check_extra_body(extra)?;
    }
    if spec
        .api_key_env
        .as_deref()
        .is_some_and(|name| !is_variable_name(name))
    {
        return Err(Error::input(
            "`api_key_env` must be the name of an environment variable, not the key itself",
        )
        .with_help("export the key as, say, MY_KEY, and write `api_key_env: MY_KEY`"));
    }
    if spec
        .timeout
        .is_some_and(|seconds| !(seconds > 0.0 && seconds <= LONGEST_TIMEOUT_SECONDS))
    {
        return Err(Error::input(format!(
            "`timeout` must be a number of seconds above 0 and at most {LONGEST_TIMEOUT_SECONDS}"
        )));
    }
    Ok(())
}

fn check_extra_body(extra: &serde_json::Value) -> Result<()> {
    if !extra.is_object() {
        return Err(Error::input("`extra_body` must be a map of fields")
            .with_help("write it like `extra_body: {reasoning_effort: low}`"));
    }
    // With these, the record would no longer say what was asked, or of whom.
    let own = [
        "model",
        "messages",
        "input",
        "inputs",
        "query",
        "documents",
        "texts",
        "stream",
    ];
    match own.iter().find(|field| extra.get(field).is_some()) {
        Some(field) => {
            Err(Error::input(format!("`extra_body` cannot set `{field}`")).with_help("remove it"))
        }
        None => Ok(()),
    }
}

/// Some keys are valid identifiers, such as `hf_…` and Azure's hexadecimal ones. A long stretch
/// with digits or both letter cases gives them away.
fn is_variable_name(name: &str) -> bool {
    let is_random = |word: &str| {
        let has = |class: fn(&u8) -> bool| word.as_bytes().iter().any(class);
        word.len() >= 20
            && (has(u8::is_ascii_digit)
                || has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase))
    };
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !name.split('_').any(is_random)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(provider: &str, change: impl FnOnce(&mut ModelSpec)) -> Result<()> {
        let mut spec = ModelSpec::new(provider, "m");
        change(&mut spec);
        check_model(&spec)
    }

    #[test]
    fn the_short_form_splits_at_the_first_slash() {
        assert_eq!(
            parse_model("local/a/b"),
            Some(ModelSpec::new("local", "a/b"))
        );
        assert_eq!(parse_model("a/b"), None);
        assert_eq!(parse_model("openai"), None);
    }

    #[test]
    fn a_wrong_provider_gets_the_nearest_one() {
        assert_eq!(
            check("opnai", |_| ()).unwrap_err().help(),
            Some("did you mean `openai`?")
        );
    }

    #[test]
    fn a_key_in_place_of_a_variable_is_refused_and_not_echoed() {
        let with = |name: &str| check("openai", |spec| spec.api_key_env = Some(name.into()));
        for key in [
            "sk-abc123",
            "hf_aBcDeFgHiJkLmNoPqRsTuV",
            "abcdef0123456789abcdef0123456789",
        ] {
            assert!(!format!("{:?}", with(key).unwrap_err()).contains(key));
        }
        for name in ["MY_KEY", "my_key", "AZURE_OPENAI_GPT4O_EASTUS2_API_KEY"] {
            assert_eq!(with(name), Ok(()));
        }
    }

    #[test]
    fn keys_that_cannot_work_are_refused() {
        for url in ["localhost:8000", "ftp://host/v1", "", "http://u:secret@/v1"] {
            let error = check("openai", |spec| spec.base_url = Some(url.into())).unwrap_err();
            assert!(
                error.to_string().contains("`base_url`")
                    && !format!("{error:?}").contains("secret")
            );
        }
        for seconds in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert!(check("openai", |spec| spec.timeout = Some(seconds)).is_err());
        }
        assert!(
            check("local", |spec| spec.retries = Some(1))
                .unwrap_err()
                .to_string()
                .contains("`retries`")
        );
        assert!(check("local", |spec| spec.model.clear()).is_err());
    }
}
