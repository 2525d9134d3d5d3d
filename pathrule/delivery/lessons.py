"""Notices a prompt that teaches something lasting, and suggests saving it.

This goes by a few kinds of cue that real prompts have, and parses nothing. Many lessons have no cue at all.
"""

from __future__ import annotations

import os

from pathrule.base.places import STORE, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.delivery.context import ContextBuilder

SUGGESTION = (
    "That may be a lasting lesson. If so, and no record says it, offer to save it for the paths it concerns "
    "(write_rule or write_memory). If the user names a file for it, write it there instead."
)

_TYPED_CHARACTERS = 700
"""A longer paragraph is taken as pasted."""
_PUNCTUATION = str.maketrans({"’": "", "'": "", **dict.fromkeys('"“”`*()[]@/', " ")})

_SAVING = frozenset((
    "add", "adding", "append", "capture", "codify", "document", "include", "live", "log", "mention", "note",
    "persist", "put", "record", "refine", "save", "store", "update", "write",
))  # fmt: skip
_PLACES = (
    " agents.md ", " claude.md ", " gemini.md ", " claude.local.md ", " agents md ", " claude md ",
    " agent.md ", " copilot-instructions.md ", " .cursorrules ", " cursor rules ", " learnings ",
    " learnings.md ", " a learning ", " this learning ", " that learning ", " add learning ",
    " as learning ", " .learnings ", " this lesson ", " lessons learned ", " lessons.md ", " memory.md ",
    " your memory ", " to memory ", " project memory ", " as a memory ", " your instructions ", " as a rule ",
)  # fmt: skip
_PHRASES = {
    "lasting": (
        " from now on ", " from here on ", " going forward ", " for future reference ", " in mind for ",
        " memorize ", " memorise ", " remember this ", " remember that we ", " future sessions ",
        " future runs ", " future agents ", " so you remember ",
    ),
    "repeated": (
        " i told you ", " already told you ", " ive told you ", " i keep telling ", " how many times ",
        " why are you still ", " why are u still ", " why do you keep ", " why do you always ", " you keep ",
    ),
    "standing": (
        " you should always ", " you should never ", " we should always ", " we should never ",
        " you must always ", " you must never ", " dont ever ", " do not ever ", " never ever ",
    ),
}  # fmt: skip
_OPENINGS = {
    "lasting": (" remember ", " keep in mind ", " next time ", " in the future ", " in future "),
    "standing": (
        " always ", " never ", " we always ", " we never ", " we use ", " we only use ", " we dont use ",
        " we do not use ", " we prefer ",
    ),
}  # fmt: skip
_FILLERS = frozenset(("also", "and", "but", "just", "no", "ok", "okay", "please", "pls", "so", "yes"))
_NO_ORDER = ("mind", "the", "a", "when", "how", "what", "seen", "been", "had", "got", "saw", "get")


def suggest_saving(prompt: str, root: str, context: ContextBuilder) -> None:
    """Add one line if the prompt seems to hold a lesson, and one only if two hooks are registered."""
    is_wanted = lesson_cue(prompt) and os.path.isdir(os.path.join(root, STORE))
    if is_wanted and context.session.first_time(
        f"lesson {digest(prompt[:_TYPED_CHARACTERS] + prompt[-200:])}"
    ):
        context.say(SUGGESTION)


def lesson_cue(prompt: str) -> str:
    """Return the kind of cue by which a typed prompt seems to hold a lasting lesson, or "".

    save      It asks for something to be written into the instructions, the learnings or the memory.
    lasting   It says that it holds from now on, or is to be remembered.
    repeated  It complains of having to say something again.
    standing  It says what is always or never done.
    """
    text = f"{_typed_part(prompt).lower().translate(_PUNCTUATION)}\n".replace("\n", " \n").replace(
        "? ", " ?\n"
    )
    for stop in (". ", "! ", "; "):
        text = text.replace(stop, "\n")
    return next(filter(None, map(_cue_in, text.split("\n"))), "")


def _cue_in(sentence: str) -> str:
    words = sentence.replace(",", " ").replace(": ", " ").replace(".. ", " ").split()
    spaced = f" {' '.join(words)} "
    if not _SAVING.isdisjoint(words):
        verb = next(word for word in words if word in _SAVING)
        if any(map(spaced[spaced.find(f" {verb} ") :].__contains__, _PLACES)):
            return "save"
    for kind, phrases in _PHRASES.items():
        if any(map(spaced.__contains__, phrases)):
            return kind
    clauses = [] if "?" in words else sentence.replace(" - ", ",").split(",")
    return next(filter(None, map(_opening_cue, clauses)), "")


def _opening_cue(clause: str) -> str:
    """Return the cue that a clause opens with. "Never mind" and "always fails" are no orders."""
    words = clause.replace(":", " : ").split()
    while words and words[0] in _FILLERS:
        words.pop(0)
    spaced = f" {' '.join(words)} "
    for kind, openings in _OPENINGS.items():
        if spaced.startswith(openings):
            following = "".join(words[1:2])
            is_report = following.endswith(("ed", "ing", "s")) and following not in ("always", "pass", "this")
            return "" if following in _NO_ORDER or is_report else kind
    is_ban = spaced.startswith((" dont ", " do not ", " stop "))
    return "standing" if is_ban and spaced.endswith((" again ", " anymore ", " ever ")) else ""


def _typed_part(prompt: str) -> str:
    """Return the prompt without what was pasted into it.

    People type before or after what they paste, and a line that ends in a colon announces a paste.
    """
    if len(prompt) > 8 * _TYPED_CHARACTERS:
        # What the cut leaves of the middle is one paragraph, too long to count.
        prompt = prompt[: 4 * _TYPED_CHARACTERS] + prompt[-4 * _TYPED_CHARACTERS :]
    unfenced = "\n\n".join(prompt.replace("\r\n", "\n").split("```")[::2])
    paragraphs = [each.strip("\n") for each in unfenced.split("\n\n") if each.strip()]
    ends = paragraphs[:1] + paragraphs[1:][-1:]
    lines: list[str] = []
    for paragraph in (each for each in ends if len(each) <= _TYPED_CHARACTERS):
        for line in paragraph.split("\n"):
            if line[:1] not in "\t>#|$<+" and not line.startswith(("  ", "//", "/*", " *")):
                lines.append(line)
            if line.rstrip().endswith(":") and "```" not in prompt:
                return "\n".join(lines)
    return "\n".join(lines)
