import os
import subprocess
import sys

import pytest
from ragtrial._fingerprint import fingerprint

SOURCE = """
import re
PROMPT, CONFIG, WORDS, PATTERN = "Answer:", {"top_k": 3}, {"a", "b", "c"}, re.compile("x+")
calls, cache, count = [], {}, 0

def search(question, depth=1):
    return [word for word in WORDS if word in {"d", "e", "f"}][: CONFIG["top_k"]]

class System:
    def __init__(self):
        self.temperature, self.asked, self.version = 0.5, 0, 1

    def write(self):
        return self.temperature * 2

    def __call__(self, question):
        global count
        count += 1
        self.asked += 1
        calls.append(question)
        cache[question] = count
        return PATTERN.sub("", PROMPT), search(question), self.write()

system = System()
"""


def system_in(source):
    namespace = {"__name__": "notebook"}
    exec(source, namespace)
    return namespace["system"]


def digest(source):
    return fingerprint(system_in(source))[0]


@pytest.mark.parametrize(
    "old, new",
    [
        ("Answer:", "Reply:"),
        ('"top_k": 3', '"top_k": 4'),
        ('"c"', '"z"'),
        ("x+", "y+"),
        ("depth=1", "depth=2"),
        ("word in {", "word not in {"),
        ("0.5", "0.7"),
        ("* 2", "* 3"),
        ("0, 1\n", "0, 2\n"),
    ],
)
def test_a_change_of_code_or_of_a_setting_changes_it(old, new):
    assert digest(SOURCE.replace(old, new)) != digest(SOURCE)


def test_neither_comments_nor_being_called_change_it():
    system = system_in(f"# A comment.\n\n{SOURCE}")
    system("a question")
    assert fingerprint(system)[0] == digest(SOURCE)


def test_it_is_the_same_in_every_process():
    script = f"{SOURCE}\nimport ragtrial._fingerprint as f\nprint(f.fingerprint(system)[0])"
    for seed in "12":
        variables = {**os.environ, "PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True)
        assert printed.strip() == digest(SOURCE)
