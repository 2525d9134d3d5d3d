"""Cuts a prompt into passages, which are ranked one by one.

Any record shares some words with a long text. Only words that stand close together are evidence.
"""

from __future__ import annotations

from pathrule.search.terms import split_words

READ_AT_EACH_END = 3000
"""Characters. People type before or after what they paste."""
PASSAGES_AT_EACH_END = 12
PASSAGE_WORDS = 40

_SHORT_PROMPT = 300
_MACHINE_BYTES = b"0123456789:;=/\\|<>[]{}()_@#$%&*+\t"
_MACHINE_SHARE = 0.1
_PLAIN_SHARE = 0.6
_FEWEST_TYPED_WORDS = 3
_MOST_LABEL_WORDS = 5


def is_notification(prompt: str) -> bool:
    """Whether this is a client's report of a background task, which comes as a prompt too.

    The report may have a label in front. One that the user has pasted has the user's own words around it.
    """
    lead, found, report = prompt.partition("<task-notification>")
    if not found:
        return False
    lines = [line for line in map(str.strip, lead.splitlines()) if line and line[0] + line[-1] != "<>"]
    if not lines or (lines[0].startswith("[") and lines[0].endswith("]") and lines[0].isupper()):
        return True  # The client explains such a heading in the lines below it.
    label = " ".join(lines).rpartition("]")[2]
    _, is_closed, after = report.rpartition("</task-notification>")
    is_last = not is_closed or after.rstrip()[-1:] in ("", ">")
    return is_last and "?" not in label and len(label.split()) <= _MOST_LABEL_WORDS


def passages_of(prompt: str) -> tuple[list[list[str]], list[list[str]]]:
    """The words of each passage: of those that read as typed, and of those that read as pasted output."""
    if is_notification(prompt):
        return [], []
    if len(prompt) <= _SHORT_PROMPT:
        return [split_words(prompt)], []
    if len(prompt) > 2 * READ_AT_EACH_END:
        prompt = f"{prompt[:READ_AT_EACH_END]}\n\n{prompt[-READ_AT_EACH_END:]}"
    typed: list[list[str]] = [[]]
    pasted: list[str] = []
    for sentence in _sentences(prompt):
        words = split_words(sentence)
        is_pasted = _reads_as_pasted(sentence)
        if is_pasted or not words or len(typed[-1]) + len(words) > PASSAGE_WORDS:
            typed.append([])
        if is_pasted:
            pasted += words
        else:
            typed[-1] += words
    pieces = [piece for words in typed for piece in _pieces(words)]
    del pieces[PASSAGES_AT_EACH_END:-PASSAGES_AT_EACH_END]
    return pieces, _ends(pasted)


def _sentences(text: str) -> list[str]:
    for stop in (". ", "? ", "! ", "。"):
        text = text.replace(stop, f"{stop}\n")
    sentences = text.strip().splitlines() or [""]
    # People also type on the very line where their paste begins or ends.
    if _reads_as_pasted(sentences[0]):
        sentences.insert(0, " ".join(_plain_start(sentences[0].split())))
    if _reads_as_pasted(sentences[-1]):
        sentences.append(" ".join(_plain_start(sentences[-1].split()[::-1])[::-1]))
    return sentences


def _reads_as_pasted(sentence: str) -> bool:
    """Whether a sentence is rich in digits and symbols, and not merely one that names a path or two."""
    data = sentence.encode("utf-8", "replace")
    if len(data) - len(data.translate(None, _MACHINE_BYTES)) <= _MACHINE_SHARE * len(data):
        return False
    tokens = sentence.split()
    opens_plainly = sentence.removeprefix("- ")[:1].isalpha()
    return (
        not opens_plainly
        or sum(map(_is_plain, tokens)) < _PLAIN_SHARE * len(tokens)
        or len(tokens) > PASSAGE_WORDS
    )


def _plain_start(tokens: list[str]) -> list[str]:
    count = next((at for at, token in enumerate(tokens) if not _is_plain(token)), len(tokens))
    return tokens[:count] if count >= _FEWEST_TYPED_WORDS else []


def _is_plain(token: str) -> bool:
    return token.strip('.,:?!`"').replace("'", "").isalpha()


def _pieces(words: list[str]) -> list[list[str]]:
    return [words[at : at + PASSAGE_WORDS] for at in range(0, len(words), PASSAGE_WORDS)]


def _ends(words: list[str]) -> list[list[str]]:
    """The first and last different words of pasted output, where the command and the error usually are."""
    different = [word for word in dict.fromkeys(words) if word[0].isalpha()]
    ends = different[:PASSAGE_WORDS], different[PASSAGE_WORDS:][-PASSAGE_WORDS:]
    return [end for end in ends if end]
