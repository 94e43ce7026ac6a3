"""Writes what transformers computes for each kind of local model, for the tests to compare with.

    python scripts/architecture_oracles.py

Most of the models are tiny, with weights from a formula that the tests repeat, so that only the
weights' shapes are stored. Needs torch and transformers.
"""

import json
import shutil
import string
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

ORACLES = Path(__file__).resolve().parent.parent / "tests" / "oracles"
# The second pair reaches past nearby attention, and past the distances that have their own bucket.
PAIRS = [
    ("The bridge opened in 1987.", "It opened in 1978, 大桥."),
    (
        (
            "The river floods in spring, and the ferry stops. The old bridge carries 900 cars a day. "
            "Fog is rare in the harbour, but wind is not."
        ),
        "The ferry carries cars.",
    ),
]
QUERY = "When did the bridge open?"
PASSAGES = ["The bridge opened in 1987.", "大桥于1987年通车。", "Fog is rare. " * 60]
SHOWN = 8  # components of a vector
Files = dict[str, str]

SIZES = {
    "vocab_size": 280,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 192,
}
DEBERTA = SIZES | {
    "relative_attention": True,
    "position_biased_input": False,
    "pos_att_type": ["c2p", "p2c"],
    "pooler_hidden_size": 64,
}
DEBERTA_V3 = DEBERTA | {"position_buckets": 32, "share_att_key": True, "norm_rel_ebd": "layer_norm"}
T5 = {"vocab_size": 280, "d_model": 64, "d_kv": 8, "d_ff": 96, "num_heads": 4, "num_layers": 2}
MARKS = {f"{mark}_token_id": 0 for mark in ("pad", "bos", "eos", "cls", "sep")}
# The prefix of the class, its settings and its tokenizer.
FAMILIES: dict[str, tuple[str, dict[str, Any], str]] = {
    "bert": ("Bert", SIZES, "list"),
    "narrow-bert": ("Bert", SIZES | {"hidden_size": 4, "intermediate_size": 4}, "list"),
    "roberta": ("Roberta", SIZES | {"type_vocab_size": 1}, "bytes"),
    "xlm-roberta": ("XLMRoberta", SIZES | {"type_vocab_size": 1, "pad_token_id": 0}, "unigram"),
    "distilbert": (
        "DistilBert",
        {"vocab_size": 280, "dim": 64, "hidden_dim": 96, "n_layers": 2, "n_heads": 4},
        "list",
    ),
    "mpnet": ("MPNet", SIZES, "pieces"),
    "modernbert": ("ModernBert", SIZES | MARKS | {"local_attention": 16}, "pieces"),
    "deberta-v1": ("Deberta", DEBERTA | {"max_relative_positions": 40}, "bracketed bytes"),
    "deberta-v2": (
        "DebertaV2",
        DEBERTA_V3 | {"conv_kernel_size": 3, "conv_act": "gelu", "share_att_key": False},
        "pieces",
    ),
    "deberta-v3": ("DebertaV2", DEBERTA_V3, "pieces"),
    "t5": ("T5", T5 | {"decoder_start_token_id": 0}, "unigram"),
    "flan-t5": ("T5", T5 | {"feed_forward_proj": "gated-gelu"}, "unigram"),
}
THREE = {"id2label": {0: "contradiction", 1: "neutral", 2: "entailment"}}
TWO = {"id2label": {0: "hallucinated", 1: "supported"}}
PAIR, TOKENS = "ForSequenceClassification", "ForTokenClassification"


@dataclass
class Case:
    name: str
    family: str
    head: str
    task: str = "classify"
    settings: dict[str, Any] = field(default_factory=dict)
    supported: int = -1  # the output that means support
    template: str | None = None
    pooling: str = "mean"
    normalise: bool = False
    prefixes: tuple[str, str] = ("", "")
    window: int | None = None


CASES = [
    *(Case(family, family, PAIR, settings=THREE) for family in FAMILIES if family != "flan-t5"),
    Case("modernbert-mean", "modernbert", PAIR, settings=TWO | {"classifier_pooling": "mean"}),
    *(
        Case(f"{family}-tokens", family, TOKENS, "tag", TWO)
        for family in ("bert", "roberta", "deberta-v3", "t5")
    ),
    Case("lettucedect-modernbert", "modernbert", TOKENS, "tag", supported=0),
    Case("MiniCheck-RoBERTa", "roberta", PAIR, template="{}</s>{}"),
    Case("MiniCheck-DeBERTa", "deberta-v3", PAIR, template="{}[SEP]{}"),
    Case("MiniCheck-T5", "flan-t5", "ForConditionalGeneration", template="predict: {}</s>{}"),
    Case("FactCG", "deberta-v3", PAIR, template="{}\nSo {}?"),
    Case("hhem", "flan-t5", TOKENS, template="<pad> Given {} is it so that {}"),
    Case("bert-embedder", "bert", "Model", "embed", pooling="cls", normalise=True, window=32),
    Case("mpnet-embedder", "mpnet", "Model", "embed", prefixes=("q: ", "d: "), window=32),
    Case(
        "modernbert-embedder",
        "modernbert",
        "Model",
        "embed",
        pooling="max",
        normalise=True,
        window=32,
    ),
    Case("xlm-roberta-reranker", "xlm-roberta", PAIR, "rerank", {"num_labels": 1}, window=191),
]
# How their model cards say to run them.
PUBLISHED = [
    Case("sentence-transformers/all-MiniLM-L6-v2", "", "", "embed", normalise=True, window=256),
    Case(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "", "", "embed", window=128
    ),
    Case(
        "intfloat/e5-small-v2", "", "", "embed", normalise=True, prefixes=("query: ", "passage: ")
    ),
    Case("cross-encoder/ms-marco-MiniLM-L6-v2", "", PAIR, "rerank"),
]


def weights(name: str, shape: list[int]) -> Any:
    """Uniform values from a hash of the name and the index, with a variance of 1 / fan-in."""
    seed = 0
    for byte in name.encode():
        seed = (seed * 31 + byte) % 2**32
    mixed = (np.arange(np.prod(shape), dtype=np.uint32) * np.uint32(0x9E3779B1)) ^ np.uint32(seed)
    for _ in range(2):
        mixed = (mixed ^ (mixed >> 16)) * np.uint32(0x45D9F3B)
    noise = (mixed >> 8) / 2**23 - 1
    if len(shape) == 1:
        values = 0.2 * noise + name.endswith("weight")
    else:
        values = noise * (3 / np.prod(shape[1:])) ** 0.5
    return torch.tensor(values.reshape(shape), dtype=torch.float32)


def tokenizer_files() -> dict[str, Files]:
    letters = [*string.ascii_lowercase, *string.digits, *".,:?大桥"]
    words = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "the", "bridge", *letters]
    words += [f"##{letter}" for letter in letters]
    pieces = Tokenizer(models.WordPiece({word: id for id, word in enumerate(words)}))
    pieces.normalizer = normalizers.BertNormalizer()
    pieces.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    pieces.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    pieces.add_special_tokens(words[:5])

    marks = ["<pad>", "</s>", "<unk>"]
    parts = [*marks, "▁", "▁The", "▁bridge", *string.ascii_uppercase, *letters]
    unigram = Tokenizer(models.Unigram([(part, -1.0) for part in parts], 2))
    unigram.pre_tokenizer = pre_tokenizers.Metaspace()
    unigram.post_processor = processors.TemplateProcessing(
        "$A </s>", "$A </s> $B </s>", [("</s>", 1)]
    )
    unigram.add_special_tokens(marks)

    def byte_pairs(marks: list[str]) -> Files:
        parts = [*marks, *sorted(pre_tokenizers.ByteLevel.alphabet()), "he", "The", "Ġi", "Ġin"]
        ids = json.dumps({part: id for id, part in enumerate(parts)}, ensure_ascii=False)
        return {"vocab.json": ids, "merges.txt": "#version: 0.2\nh e\nT he\nĠ i\nĠi n\n"}

    return {
        "list": {"vocab.txt": "\n".join(words) + "\n"},
        "pieces": {"tokenizer.json": pieces.to_str()},
        "unigram": {"tokenizer.json": unigram.to_str()},
        "bytes": byte_pairs(["<s>", "<pad>", "</s>", "<unk>", "<mask>"]),
        "bracketed bytes": byte_pairs(["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]"]),
    }


def embedder_files(case: Case) -> dict[str, Any]:
    modules = [("Transformer", ""), ("Pooling", "1_Pooling")]
    modules += [("Normalize", "2_Normalize")] * case.normalise
    mode = {"cls": "cls_token", "mean": "mean_tokens", "max": "max_tokens"}[case.pooling]
    query, document = case.prefixes
    return {
        "modules.json": [
            {"type": f"sentence_transformers.models.{kind}", "path": path} for kind, path in modules
        ],
        "1_Pooling/config.json": {f"pooling_mode_{mode}": True},
        "sentence_bert_config.json": {"max_seq_length": case.window},
        "config_sentence_transformers.json": {"prompts": {"query": query, "document": document}},
    }


def outputs(case: Case, model: Any, tokenizer: Any) -> dict[str, Any]:
    def run(*texts: str, **more: Any) -> Any:
        cut = {"truncation": True, "max_length": case.window} if case.window else {}
        encoded = tokenizer(*texts, return_tensors="pt", return_token_type_ids=True, **cut)
        if model.config.model_type == "bert":
            more["token_type_ids"] = encoded["token_type_ids"]
        return model(input_ids=encoded["input_ids"], **more)

    values: list[float] = []
    words = []
    if case.task == "embed":
        query, passage = case.prefixes
        for text in [query + QUERY, *(passage + text for text in PASSAGES)]:
            states = run(text.strip()).last_hidden_state[0]
            vector = {"cls": states[0], "mean": states.mean(0), "max": states.amax(0)}[case.pooling]
            values += (vector / vector.norm() if case.normalise else vector)[:SHOWN].tolist()
    elif case.task == "rerank":
        values = [run(QUERY, text.strip()).logits.item() for text in PASSAGES]
    for pair in PAIRS if case.task == "classify" else []:
        texts = [case.template.format(*pair)] if case.template else pair
        if case.head == "ForConditionalGeneration":
            logits = run(*texts, decoder_input_ids=torch.tensor([[0]])).logits[0, 0, [3, 209]]
        else:
            logits = run(*texts).logits[0]
        shares = (logits[0] if case.head == TOKENS else logits).softmax(-1).tolist()
        values += [shares[case.supported], shares[0] if len(shares) == 3 else 0]
    for premise, hypothesis in PAIRS if case.task == "tag" else []:
        encoded = tokenizer(premise, hypothesis, return_offsets_mapping=True)
        shares = run(premise, hypothesis).logits[0].softmax(-1)[:, case.supported].tolist()
        places = zip(encoded.sequence_ids(), encoded["offset_mapping"], shares, strict=True)
        for part, (start, end), share in places:
            if part == 1 and (word := hypothesis[start:end].strip()):
                words.append(word)
                values.append(share)
    expect = [round(value, 6) for value in values]
    return {"name": case.name, "task": case.task, "expect": expect, "words": " ".join(words)}


def tiny(case: Case, tokenizers: dict[str, Files], folder: Path) -> dict[str, Any]:
    prefix, settings, vocabulary = FAMILIES[case.family]
    kind = getattr(transformers, prefix + case.head)
    config = kind.config_class(**settings | case.settings)
    kind(config).save_pretrained(folder)
    stored = folder / "model.safetensors"
    shapes = {name: list(tensor.shape) for name, tensor in load_file(stored).items()}
    tensors = {name: weights(name, shape) for name, shape in shapes.items()}
    save_file(tensors, stored, {"format": "pt"})
    if case.name == "narrow-bert":
        torch.save(tensors, ORACLES / "pytorch_model.bin")
    for name, text in tokenizers[vocabulary].items():
        (folder / name).write_text(text, encoding="utf-8")
    if "tokenizer.json" in tokenizers[vocabulary]:
        whole = str(folder / "tokenizer.json")
        tokenizer: Any = transformers.PreTrainedTokenizerFast(tokenizer_file=whole)
    else:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if case.family == "deberta-v1":
        # transformers 5 doubles the separator, where these models were trained with one.
        framing = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
        tokenizer.backend_tokenizer.post_processor = framing
    model = kind.from_pretrained(folder, attn_implementation="eager")
    files = {"config.json": json.loads((folder / "config.json").read_text())}
    shutil.rmtree(folder)
    return outputs(case, model, tokenizer) | {
        "files": files | (embedder_files(case) if case.task == "embed" else {}),
        "tokenizer": vocabulary,
        "shapes": shapes,
    }


def published(case: Case) -> dict[str, Any]:
    model = getattr(transformers, "AutoModel" + case.head).from_pretrained(case.name)
    return outputs(case, model, transformers.AutoTokenizer.from_pretrained(case.name))


def main() -> None:
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    tokenizers = tokenizer_files()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [tiny(case, tokenizers, Path(scratch) / "model") for case in CASES]
    head = {
        "source": f"transformers {transformers.__version__}, fp32",
        "pairs": PAIRS,
        "query": QUERY,
        "passages": PASSAGES,
        "tokenizers": tokenizers,
        "published": [published(case) for case in PUBLISHED],
    }

    def line(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    text = line(head)[:-1] + ',"tiny":[\n' + ",\n".join(map(line, cases)) + "\n]}\n"
    (ORACLES / "architectures.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
