"""Evaluates a LangChain pipeline on the sample data. Run `ragtrial init` first.

It needs langchain-core and numpy. Two stand-ins let it run without a key: put your own embeddings
and chat model in their place.
"""

import json
import re
import zlib
from pathlib import Path

import ragtrial
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnableLambda, RunnablePassthrough
from langchain_core.vectorstores import InMemoryVectorStore


class HashedWords(Embeddings):
    def embed_query(self, text: str) -> list[float]:
        found = {
            zlib.crc32(word.encode()) % 1024 for word in re.findall(r"[a-z]+|\w", text.lower())
        }
        return [float(index in found) for index in range(1024)]

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]


embeddings = HashedWords()
# It quotes the first passage.
model = RunnableLambda(lambda prompt: prompt.to_string().splitlines()[1][4:] + " [1]")

rows = map(json.loads, Path("datasets/sample/corpus.jsonl").read_text("utf-8").splitlines())
documents = [Document(row["text"], id=row["id"]) for row in rows]
store = InMemoryVectorStore.from_documents(documents, embeddings)


def numbered(found: dict[str, list[Document]]) -> str:
    return "\n".join(f"[{n}] {each.page_content}" for n, each in enumerate(found["contexts"], 1))


prompt = ChatPromptTemplate.from_template("Cite these passages as [n].\n{passages}\n{question}")
chain = {
    "question": RunnablePassthrough(),
    "contexts": store.as_retriever(search_kwargs={"k": 3}),
} | RunnablePassthrough.assign(
    answer=RunnablePassthrough.assign(passages=numbered) | prompt | model | StrOutputParser()
)

# The chain returns `answer`, and documents as `contexts`, so it needs no wrapper.
print(ragtrial.run(data="datasets/sample/questions.jsonl", system=chain.ainvoke, judges="lexical"))
