//! The services that a spec can name, and how each departs from OpenAI's ways.

use super::wording::{JsonMode, NEW_LIMIT, OLD_LIMIT};

pub(crate) struct Provider {
    pub name: &'static str,
    /// `None` when each account has an address of its own.
    pub base_url: Option<&'static str>,
    pub base_url_variable: Option<&'static str>,
    pub key_variable: &'static str,
    /// Hosts that are the provider's own too. One that starts with a dot is a domain.
    pub other_hosts: &'static [&'static str],
    /// Run by the user, so it may have no key.
    pub self_hosted: bool,
    pub chat: Option<ChatShape>,
    pub embed: Option<EmbedShape>,
    pub rerank: Option<RerankShape>,
    /// The name to try first for the token limit.
    pub limit_name: &'static str,
    /// The strictest way to ask for JSON that is worth trying.
    pub json: JsonMode,
    /// Settings that it has no field for.
    pub lacks: &'static [&'static str],
    pub quirk: Option<Quirk>,
    /// The most texts in one request to embed or rerank.
    pub most_inputs: usize,
    /// It cuts a text to embed or rerank at so many tokens, and cannot be told not to.
    pub cuts_at: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChatShape {
    OpenAi,
    Anthropic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EmbedShape {
    OpenAi,
    Ollama,
    Tei,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RerankShape {
    Cohere,
    Tei,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// The address names a deployment, and the key has a header of its own.
    Deployments,
    IgnoresTemperatureWhileThinking,
    /// Hands a request on to others, and drops what they lack unless told not to.
    Routes,
    /// Cuts a prompt to its window without a word.
    CutsPrompts,
}

/// 32 texts of 8,192 tokens stay within OpenAI's 300,000 for a request, and 32 is TEI's limit.
pub(crate) const USUAL_INPUTS: usize = 32;

const fn hosted(name: &'static str, base_url: &'static str, key: &'static str) -> Provider {
    Provider {
        name,
        base_url: Some(base_url),
        base_url_variable: None,
        key_variable: key,
        other_hosts: &[],
        self_hosted: false,
        chat: Some(ChatShape::OpenAi),
        embed: Some(EmbedShape::OpenAi),
        rerank: None,
        limit_name: OLD_LIMIT,
        json: JsonMode::Schema,
        lacks: &[],
        quirk: None,
        most_inputs: USUAL_INPUTS,
        cuts_at: None,
    }
}

const fn self_hosted(name: &'static str, base_url: &'static str, key: &'static str) -> Provider {
    Provider {
        self_hosted: true,
        rerank: Some(RerankShape::Cohere),
        ..hosted(name, base_url, key)
    }
}

pub(crate) const PROVIDERS: &[Provider] = &[
    Provider {
        base_url_variable: Some("OPENAI_BASE_URL"),
        limit_name: NEW_LIMIT,
        // For compatible servers; OpenAI itself has none.
        rerank: Some(RerankShape::Cohere),
        ..hosted("openai", "https://api.openai.com/v1", "OPENAI_API_KEY")
    },
    Provider {
        base_url_variable: Some("ANTHROPIC_BASE_URL"),
        chat: Some(ChatShape::Anthropic),
        embed: None,
        lacks: &["seed", "logprobs"],
        ..hosted(
            "anthropic",
            "https://api.anthropic.com/v1",
            "ANTHROPIC_API_KEY",
        )
    },
    Provider {
        base_url: None,
        base_url_variable: Some("AZURE_OPENAI_ENDPOINT"),
        other_hosts: &[
            ".openai.azure.com",
            ".cognitiveservices.azure.com",
            ".services.ai.azure.com",
        ],
        limit_name: NEW_LIMIT,
        quirk: Some(Quirk::Deployments),
        ..hosted("azure", "", "AZURE_OPENAI_API_KEY")
    },
    Provider {
        embed: None,
        json: JsonMode::Object,
        lacks: &["seed"],
        quirk: Some(Quirk::IgnoresTemperatureWhileThinking),
        ..hosted("deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY")
    },
    Provider {
        cuts_at: Some(2048),
        ..hosted(
            "gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "GEMINI_API_KEY",
        )
    },
    Provider {
        other_hosts: &["dashscope-intl.aliyuncs.com", ".maas.aliyuncs.com"],
        json: JsonMode::Object,
        most_inputs: 10,
        ..hosted(
            "qwen",
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "DASHSCOPE_API_KEY",
        )
    },
    Provider {
        quirk: Some(Quirk::Routes),
        ..hosted(
            "openrouter",
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
        )
    },
    Provider {
        embed: Some(EmbedShape::Ollama),
        rerank: None,
        quirk: Some(Quirk::CutsPrompts),
        ..self_hosted("ollama", "http://127.0.0.1:11434/v1", "OLLAMA_API_KEY")
    },
    self_hosted("vllm", "http://127.0.0.1:8000/v1", "VLLM_API_KEY"),
    self_hosted("llama-server", "http://127.0.0.1:9931/v1", "LLAMA_API_KEY"),
    Provider {
        chat: None,
        embed: None,
        rerank: Some(RerankShape::Cohere),
        // It bills each hundred documents as one search.
        most_inputs: 100,
        cuts_at: Some(4096),
        ..hosted("cohere", "https://api.cohere.com/v2", "CO_API_KEY")
    },
    Provider {
        chat: None,
        rerank: Some(RerankShape::Cohere),
        ..hosted("jina", "https://api.jina.ai/v1", "JINA_API_KEY")
    },
    Provider {
        chat: None,
        embed: Some(EmbedShape::Tei),
        rerank: Some(RerankShape::Tei),
        ..self_hosted("tei", "http://127.0.0.1:8080", "TEI_API_KEY")
    },
];

pub(crate) fn provider(name: &str) -> Option<&'static Provider> {
    PROVIDERS.iter().find(|provider| provider.name == name)
}
