"""Evaluates a LlamaIndex query engine on the sample data. Run `ragtrial init` first.

It needs llama-index-core. Two stand-ins let it run without a key: put your own embedding model and
LLM in their place.
"""

import json
import re
import zlib
from pathlib import Path
from typing import Any

import ragtrial
from llama_index.core import PromptTemplate, VectorStoreIndex
from llama_index.core.embeddings import MockEmbedding
from llama_index.core.llms import CompletionResponse, MockLLM
from llama_index.core.schema import TextNode


class HashedWords(MockEmbedding):
    def _get_text_embedding(self, text: str) -> list[float]:
        found = {
            zlib.crc32(word.encode()) % 1024 for word in re.findall(r"[a-z]+|\w", text.lower())
        }
        return [float(index in found) for index in range(1024)]

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return self._get_text_embedding(query)


class QuotesFirstPassage(MockLLM):
    def complete(self, prompt: str, formatted: bool = False, **more: Any) -> CompletionResponse:
        return CompletionResponse(text=prompt.splitlines()[1])


rows = map(json.loads, Path("datasets/sample/corpus.jsonl").read_text("utf-8").splitlines())
nodes = [TextNode(id_=row["id"], text=row["text"]) for row in rows]
engine = VectorStoreIndex(nodes, embed_model=HashedWords(embed_dim=1024)).as_query_engine(
    llm=QuotesFirstPassage(max_tokens=256),
    similarity_top_k=3,
    text_qa_template=PromptTemplate("Answer from these passages.\n{context_str}\n{query_str}"),
)


async def answer(question: str) -> dict[str, object]:
    response = await engine.aquery(question)
    contexts = [
        {"id": found.node_id, "text": found.text, "score": found.score}
        for found in response.source_nodes
    ]
    return {"answer": str(response), "contexts": contexts}


print(ragtrial.run(data="datasets/sample/questions.jsonl", system=answer, judges="lexical"))
