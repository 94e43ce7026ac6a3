"""Real questions, each with one fault planted in the corpus or in the scripted generator."""

import json
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

SOURCES = {"squad": "squad2/dev-v2.0-16-articles.json", "cmrc": "cmrc2018/cmrc2018_dev.json"}
CHUNK, TOP_K = 1000, 3

# Each fault, and the cause that is right for it.
FAULTS = {
    "parsing": "parsing_or_chunking",
    "chunking": "parsing_or_chunking",
    "retrieval": "retrieval",
    "knowledge": "own_knowledge",
    "reasoning": "reasoning",
    "citation": "citation",
}


@dataclass(frozen=True)
class Case:
    id: str
    question: str
    answers: tuple[str, ...]
    paragraph: str
    sentence: str
    """The gold evidence: the sentence that holds the first answer."""
    near: str
    """The answer to another question on the same paragraph."""
    far: str = ""
    """The answer to a question on another paragraph."""
    fault: str = "none"

    def lot(self, purpose: str) -> random.Random:
        """The same draws for a question, whichever fault it has."""
        return random.Random(f"{self.id} {purpose}")


def sentence_at(text: str, start: int, end: int) -> str:
    stops = [0, *(stop.end() for stop in re.finditer(r"[.?!] (?=[A-Z])|[。？！]", text)), len(text)]
    return text[max(s for s in stops if s <= start) : min(s for s in stops if s >= end)].strip()


def read(path: Path, sample: str) -> list[Case]:
    """One question for each paragraph. The samples `dev` and `test` share no paragraph."""
    articles = json.loads(path.read_text(encoding="utf-8"))["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    lot = random.Random(7)
    lot.shuffle(paragraphs)
    cases = []
    for paragraph in paragraphs[sample == "test" :: 2]:
        text = paragraph["context"]
        asked = [qa for qa in paragraph["qas"] if qa["answers"]]
        asked = [qa for qa in asked if str(qa["answers"][0]["text"]) in text]
        lot.shuffle(asked)
        if not asked:
            continue
        answers = tuple(dict.fromkeys(str(answer["text"]) for answer in asked[0]["answers"]))
        others = [str(qa["answers"][0]["text"]) for qa in asked[1:]]
        others = [o for o in others if not any(o in a or a in o for a in answers)]
        start = text.find(answers[0], max(0, asked[0]["answers"][0]["answer_start"]))
        start = start if start >= 0 else text.index(answers[0])
        sentence = sentence_at(text, start, start + len(answers[0]))
        if others:
            question = " ".join(asked[0]["question"].split())
            cases.append(Case(asked[0]["id"], question, answers, text, sentence, others[0]))
    cases = list({case.question: case for case in cases}.values())
    return [replace(case, far=cases[at - 1].answers[0]) for at, case in enumerate(cases)]


def documents(case: Case, padding: str) -> dict[str, str]:
    """The files that a question brings to the corpus, by name."""
    text, sentence = case.paragraph, case.sentence
    if case.fault == "parsing":
        # Letters that a parser could not map, or a line that it dropped.
        garbled = sentence.replace(case.answers[0], "\ufffd" * len(case.answers[0]))
        text = text.replace(sentence, case.lot("damage").choice([garbled, " "]))
    if case.fault == "chunking":
        # A page break in the sentence, with too much on both sides for one chunk.
        middle = len(sentence) // 2
        cut = text.index(sentence) + (
            sentence.find(" ", middle) if " " in sentence[middle:] else middle
        )
        side = CHUNK * 2 // 3
        text = f"{(padding + text[:cut])[-side:]}\n\n{(text[cut:] + padding)[:side]}"
    files = {f"{case.id}.txt": text}
    if case.fault == "retrieval":
        # Pages that ask the question, and do not answer it, crowd the top ranks.
        for copy in range(TOP_K):
            files[f"{case.id}-{copy}.txt"] = f"{case.question} " * (3 + copy) + case.far
    return files
