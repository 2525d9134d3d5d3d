"""What a client reads by itself from an instruction file such as CLAUDE.md, as that file is now."""

from __future__ import annotations

import os

MAX_HOPS = 4
"""How many `@` imports in a row Claude Code follows."""
_LARGEST = 1 << 20
_MOST_FILES = 100


def import_targets(text: str) -> list[list[str]]:
    """For each `@path` outside code, the paths that it may mean: as written, then less any punctuation."""
    targets = []
    fence = ""
    for line in text.split("\n") if "@" in text else ():
        start = line.lstrip()
        if fence or start.startswith(("```", "~~~")):
            run = start[: len(start) - len(start.lstrip(start[:1]))]
            fence = run if not fence else "" if run.startswith(fence) else fence
        elif "@" in line:
            outside_spans = "`".join(line.replace("``", "`").split("`")[::2])
            for word in outside_spans.replace("\\ ", "\0").split():
                if (word := word.lstrip("(*_")).startswith("@") and len(word) > 1:
                    path = word[1:].replace("\0", " ").partition("#")[0]
                    targets.append([each for each in (path, path.rstrip(".,;:!?)*_`\"'")) if each])
    return targets


def loaded_text(root: str, resource: str, *, imports: bool) -> str:
    """The file's text and, for a client that expands `imports`, theirs. "" if it is gone."""
    texts: dict[str, str] = {}
    inside = os.path.join(os.path.realpath(root), "")
    waiting = [(os.path.join(root, resource), 0)]
    while waiting and len(texts) < _MOST_FILES:
        path, hops = waiting.pop(0)
        real = os.path.realpath(path)
        if real in texts or not real.startswith(inside) or not os.path.isfile(real):
            continue
        texts[real] = _read(real)
        for spellings in import_targets(texts[real]) if imports and hops < MAX_HOPS else ():
            waiting.append((os.path.join(os.path.dirname(real), spellings[0]), hops + 1))
    return "\n".join(texts.values())


def holds(text: str, body: str) -> bool:
    """Whether a `loaded_text` still has every line of a record's body."""
    return bool(text) and (body in text or all(line.strip() in text for line in body.split("\n")))


def _read(path: str) -> str:
    """As UTF-8, like the clients: a file that they misread does not count as loaded."""
    try:
        with open(path, "rb") as file:
            return file.read(_LARGEST).decode("utf-8", "replace").replace("\r\n", "\n")
    except OSError:
        return ""
