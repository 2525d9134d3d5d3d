"""The shapes of an English standing instruction. Phrases are matched as runs of whole words."""

from __future__ import annotations


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in text.split(","))


# Only the plain form of a verb gives an order: "never edit", but "never saw" and "always fails".
# Verbs that open a complaint with its "I" left out ("always get a 500") are not among them.
_MAKING = (
    "add build change convert create fix generate implement make migrate move parse print refactor rename "
    "replace return rewrite show sort update write draft translate summarize summarise give explain port"
)
_OTHER_VERBS = (
    "access activate allow amend annotate answer apply ask assert assume avoid batch be branch bring bump "
    "bypass cache call capitalize cast catch check cherry choose clean close comment commit confirm copy "
    "declare default define delete depend deploy disable do document double drop edit escape expect "
    "export expose follow force format go group guess handle hard hardcode ignore import include indent "
    "inline install introduce invent keep leak leave let limit lint load lock log look lower mark mention "
    "merge mock modify mutate name nest open order overwrite paginate pass pin place prefer prefix prompt "
    "provide publish push put query raise read rebase rebuild reformat regenerate release rely remove "
    "reply reset respond restart revert review route run sanitize save search send separate set share "
    "ship sign skip specify split squash stage start stick stop store stub suppress swallow tag take "
    "target tell test throw tie touch treat trust try upgrade use validate verify wait work wrap "
)
_TASK_VERBS = frozenset(_MAKING.split())
_VERBS = _TASK_VERBS | frozenset(_OTHER_VERBS.split())
_HABITS = frozenset(("use", "commit", "push", "edit", "prefer", "squash", "rebase", "mock", "deploy"))

_FILLERS = _phrases(
    "please, pls, and, also, but, so, oh, ok, okay, no, btw, by the way, note, important, just, hey, well, "
    "actually, thanks, great, good, i want you to, i'd like you to, i need you to, make sure to, be sure to, "
    "make sure you, can you, could you, let's, remember to, i told you to"
)
_FROM_NOW = _phrases("from now on, from here on, from this point on, from this point forward, henceforth")
_LATER = _phrases("going forward, moving forward, in future, in the future, in all future, next time")
_TO_REMEMBER = _phrases(
    "remember that, remember this, remember :, remember for, for future reference, new rule :, house rule, "
    "team rule, as a rule, rule :, make it a rule, our convention is, our policy is, the convention here is, "
    "convention :, note for the future, keep in mind for"
)
_EVERYWHERE = _phrases(
    "this repo, this repository, this project, this codebase, this folder, this directory, this package, "
    "this team, this monorepo, anywhere, anymore, ever"
)
_ONCE = _phrases(
    "for now, this time, this once, today, this task, this session, this conversation, this chat, this pr, "
    "this function, this method, this loop, this test, this ticket, right now, yet, until i, "
    "remember that bug, remember this bug"
)
_NO_ORDER = _phrases(
    "never work, always work, run into, run out, be able, make it past, go away, fails, crashes, hangs, "
    "breaks, whenever you are, whenever you can, whenever you have, whenever you get, whenever you want"
)
_SETTINGS = _phrases("in, for, when, whenever, always, never")
_REPORTED = _phrases("says, said, error, warning, reads")
_LASTING = _phrases("ever, anymore, this repo, this project, this codebase, that again, this again")
_MODALS = _phrases("you should, you must, we should, we must, you need to, you have to, you're to")
_DO_NOT = _phrases("don't, dont, do not")
_COMMANDING = _phrases("always, never, only, all, we use, i want, no more")
_WHENEVER = _phrases("whenever you, every time you, any time you, each time you")
_PAUSES = str.maketrans({",": " , ", ":": " : ", "—": " , ", "’": "'", **dict.fromkeys("*()", " ")})


def has_instruction(text: str) -> bool:
    """`text` is in lower case."""
    in_a_task = False
    for sentence, is_question in _sentences(text):
        words = _without_fillers(sentence)
        is_request = sentence.startswith((" can you ", " could you ")) or not is_question
        if is_request and not _holds(words, _ONCE) and (_is_declared(words) or _is_order(words, in_a_task)):
            return True
        in_a_task = in_a_task or _first(words) in _TASK_VERBS
    return False


def _is_declared(words: str) -> bool:
    """Whether it says of itself that it is to last."""
    if words.startswith(_TO_REMEMBER):
        return True
    for marker in (*_FROM_NOW, *_LATER):
        before, found, after = words.partition(marker)
        if found and after.strip():
            opens_a_clause = not before.strip() or before.endswith((" ,", " and", " but"))
            if opens_a_clause and (marker in _FROM_NOW or _is_command(_without_fillers(after))):
                return True
        elif found and _is_command(words) and (marker in _FROM_NOW or _first(words) not in _TASK_VERBS):
            return True
    return words in _FROM_NOW


def _is_command(words: str) -> bool:
    return _first(words) in _VERBS or words.startswith((*_DO_NOT, *_MODALS, *_COMMANDING))


def _is_order(words: str, in_a_task: bool) -> bool:
    """Within a task, "never use recursion" is one of its terms, unless it claims to hold everywhere."""
    is_wide = _holds(words, _EVERYWHERE)
    if _holds(words, _NO_ORDER) or ((in_a_task or _first(words) in _TASK_VERBS) and not is_wide):
        return False
    # What follows a label is a pasted message, unless the label says where the order holds.
    words = words.replace(" : ", " , ") if words.startswith(_SETTINGS) else words.partition(": ")[0]
    clauses = [_without_fillers(clause) for clause in words.replace(" - ", " , ").split(" , ")]
    if words.startswith(_WHENEVER):
        return any(_first(each) in _VERBS or each.startswith(" always ") for each in clauses[1:])
    own_words = clauses[:1] if _holds(clauses[0], _REPORTED) else clauses
    return any(_is_absolute(clause, is_wide) for clause in own_words)


def _is_absolute(clause: str, is_wide: bool) -> bool:
    clause = _after(_after(clause, (" in ", " for ")), _EVERYWHERE) or clause
    if _after(clause, _MODALS).startswith((" always ", " never ")):
        return True
    if verb := _first(_after(clause, (" never ever ", " always ", " never "))):
        return verb in _VERBS
    if verb := _first(_after(clause, (" we always ", " we never "))):
        return verb in _HABITS or (is_wide and verb in _VERBS)
    if _after(clause, (" we don't use ", " we do not use ", " we only use ")):
        return is_wide or clause.endswith(" here ")
    if denied := _after(clause, _DO_NOT):
        return _first(denied.removeprefix(" ever")) in _VERBS and _holds(denied, _LASTING)
    return False


def _sentences(text: str) -> list[tuple[str, bool]]:
    """Each with single spaces around every word, and whether it asks. What is in quotes becomes one word."""
    text = " it ".join(text.replace("“", '"').replace("”", '"').replace("`", '"').split('"')[::2])
    text = f"{text}\n".replace("\n", " \n").replace("? ", "?\n")
    for stop in (". ", "! ", "; "):
        text = text.replace(stop, "\n")
    lines = (line.strip().removeprefix("- ") for line in text.split("\n"))
    return [
        (f" {' '.join(line.rstrip('?').translate(_PAUSES).split())} ", line.endswith("?")) for line in lines
    ]


def _without_fillers(words: str) -> str:
    words = f" {words.strip(' ,:')} "
    while rest := _after(words, _FILLERS):
        words = f" {rest.strip(' ,:')} "
    return words


def _after(words: str, openings: tuple[str, ...]) -> str:
    """What follows the first of these phrases that the words open with; "" if there is none."""
    return next((words[len(phrase) - 1 :] for phrase in openings if words.startswith(phrase)), "")


def _first(words: str) -> str:
    return words.strip().partition(" ")[0].partition("-")[0]


def _holds(words: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in words for phrase in phrases)
