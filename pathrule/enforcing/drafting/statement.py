"""A directive in the simple form that the drafters match, and the bans that it holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pathrule.enforcing.directives import Directive
from pathrule.enforcing.drafting.vocabulary import PROGRAMS
from pathrule.enforcing.sentences import SPAN
from pathrule.importing.instructions.repo_files import RepoFiles

Header = dict[str, object]

THING = r"§\d+"
THINGS = rf"{THING}(?:(?:,|,? or|,? and|,? nor| ?/) ?{THING})*"
CLAUSE = r"(?:^|[;:,(—] ?|\b(?:and|but|so) )(?:(?:please|you|we|agents?|claude|try to) )?"
NEVER = r"(?:never|do not|(?:must|should) (?:not|never)|avoid)(?: (?:ever|manually|directly))*"
END = (
    r"(?: (?:manually|directly|by hand|yourself|here|anywhere|at all|ever|again|in (?:this|the) "
    r"(?:repo\w*|project|codebase)))*(?= ?(?:$|[;:,()—])| (?:because|as it|since|unless|without|except)\b)"
)
"""What may follow a demand without narrowing it."""
CONDITION = re.compile(
    r"(?:^|[:;—] )(?:when\w*|if|for|in|inside|on|during|while|with|once|until|after|outside)\b"
)

_VERB = (
    r"(?:hand-)?(?:edit|modify|chang|touch|alter|updat|delet|remov|read|runn?|execut|invok|us|call|add|import"
    r"|introduc|writ|leav)(?:e|ing)?"
)
_FILLER = (
    r"(?: (?:the|any|an?|another|new|raw|bare|plain|generated|files?|anything|code|in|under|inside|from"
    r"|directly|main|entry|point|of))*"
)
_NOUN = (
    r"(?: (?:file|folder|director(?:y|ie)|command|call|statement|type|macro|helper|comment|flag"
    r"|workflow)s?)?"
)
_AREA = rf"{THING}|tests|workflows|(?:\S+ )?(?:code|files)"
_WHERE = rf"(?P<place>(?:in|inside|under|outside(?: of)?) (?:{_AREA}))"
_PLACE = rf"(?: {_WHERE})?"
_OBJECT = rf"(?P<things>{THINGS}){_NOUN}{_PLACE}{END}"
_BANS = (
    rf"{CLAUSE}(?:{NEVER}|no):?(?: (?P<verb>{_VERB})(?: or {_VERB})?)?{_FILLER} {_OBJECT}",
    rf"{CLAUSE}(?:the |files in |files under )?(?P<things>{THINGS}){_NOUN}{_PLACE} "
    rf"(?:(?:is|are) (?:forbidden|banned|prohibited|not allowed)|(?:must|should) (?:not|never) be "
    rf"(?P<verb>edit|modifi|chang|us|call|run)(?:ed)?){END}",
)
_SWAP = re.compile(
    rf"{CLAUSE}(?:(?:use|run|always)\b[^;§]*{THINGS}[^;§]*? \(?(?:instead of|rather than|not|over)"
    rf"|prefer [^;§]*{THINGS} (?:to|over|instead of|rather than))(?: (?P<verb>{_VERB}))?{_FILLER} {_OBJECT}"
)
_OPENING_PLACE = re.compile(rf"{_WHERE}, ")
_NEGATIVE_LEAD = re.compile(
    r"(?i)\W*(?:(?:you |agents? )?(?:must |should )?(?:never|not)(?: do)?|do not|don['’]?ts?|avoid"
    r"|(?:things |what )(?:to avoid|not to do)|(?:forbidden|prohibited|banned)(?: \w+)?"
    r"|not allowed|instead of)\W*"
)
_OWN_CUE = re.compile(r"(?:never|do not|no|avoid|always)\b")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_BARE_COMMAND = re.compile(
    rf"(?<=\b[Rr]un )(?:{'|'.join(PROGRAMS)})(?: (?!(?:on|in|for|from|to|with|without|when|while|if|unless"
    r"|before|after|or|and|directly|commands?)\b)[\w./:=@-]*\w){1,3}"
)
_BARE_NAME = re.compile(r"(?<![\w§/.*-])(?:\b(?:p?npm|yarn|pip|bun)\b(?![/.-]\w)|[\w.@-]*[./][\w./@-]*[\w/])")


@dataclass(frozen=True)
class Ban:
    """Things that a sentence forbids."""

    verb: str
    """Its stem, such as `modif`, or "" where none is given."""
    things: list[str]
    place: str
    """Where it holds, in the statement's words: "in §2" or "outside tests". Empty for everywhere."""


class Statement:
    """A directive in lower case and without markup, with `§N` in place of each code span or file name."""

    def __init__(self, directive: Directive, tree: RepoFiles) -> None:
        self.directive = directive
        self.tree = tree
        self.spans: list[str] = []
        self.lead = self._simplified(directive.lead)
        self.text = self._simplified(directive.text + _commands_below(directive))
        if _NEGATIVE_LEAD.fullmatch(directive.lead) and not _OWN_CUE.match(self.text):
            self.text = f"{'avoid' if 'avoid' in self.lead else 'never'} {self.text}"
        self.quote = self._simplified(" ".join(directive.quote.partition("\n```")[0].split()))
        """The same form of the sentence and its neighbours."""

    @property
    def enforcement(self) -> str:
        """`ask` where the sentence allows exceptions, and `advisory` where it only prefers."""
        if re.search(r"\b(?:unless|without|except|excepted)\b", self.text):
            return "ask"
        cue = re.search(r"\b(?:(prefer|avoid|try to)|never|not|always|must|use)\b", self.text)
        return "advisory" if cue and cue[1] else "strict"

    @property
    def is_conditional(self) -> bool:
        """Whether the sentence, or what leads its list, opens with a condition."""
        return bool(CONDITION.match(self.text) or re.search(r"\b(?:when|if|for|during)\b", self.lead))

    def things(self, text: str) -> list[str]:
        return [self.spans[int(mark[1:])] for mark in re.findall(THING, text)]

    def says(self, pattern: str) -> re.Match[str] | None:
        """The match of a pattern that starts a clause, in a sentence without a condition."""
        found = re.search(CLAUSE + pattern, self.text)
        return (
            None if not found or self.is_conditional or CONDITION.search(self.text[: found.end()]) else found
        )

    def offered(self, banned: Sequence[str]) -> list[str]:
        """The other code spans of the sentence and the next, which may be what to do instead."""
        return [span for span in dict.fromkeys(self.things(self.quote)) if span not in banned]

    @cached_property
    def bans(self) -> list[Ban]:
        return list(self._bans())

    def _bans(self) -> Iterator[Ban]:
        opening = _OPENING_PLACE.match(self.text)
        text = self.text[opening.end() :] if opening else self.text
        if re.search(r"\b(?:when|if|for|during)\b", self.lead):
            return
        found = [each for ban in _BANS for each in re.finditer(ban, text)]
        found = [each for each in found if not CONDITION.search(text[: each.end()])]
        # Whoever reaches for the wrong one of two is in the case that "when" describes.
        if not CONDITION.match(text.removeprefix("when")) and not re.search(r"\b(?:not|never) use", text):
            found += _SWAP.finditer(text)
        for each in found:
            verb = re.sub(r"^hand-|(?:e|ning|ing|y|ying|i)$", "", each["verb"] or "")
            yield Ban(
                verb, self.things(each["things"]), each["place"] or (opening["place"] if opening else "")
            )

    def _simplified(self, text: str) -> str:
        text = _LINK.sub(r"\1", SPAN.sub(lambda span: self._marked(span[2]), text.replace("§", "")))
        text = _BARE_COMMAND.sub(
            lambda command: self._marked(command[0]), re.sub(r"\*+|(?<!\w)_+|_+(?!\w)", "", text)
        )
        text = _BARE_NAME.sub(self._marked_if_known, text).lower()
        text = re.sub(r"\bdon['’]?t\b", "do not", re.sub(r"\bshouldn['’]t\b", "should not", text))
        text = re.sub(r" -+ | ?(?:[—–→]|->) ?", " — ", text)
        return re.sub(r"^[^\w§]+|[\s.!:]+$", "", " ".join(text.split()))

    def _marked_if_known(self, word: re.Match[str]) -> str:
        is_known = word[0] in PROGRAMS or self.tree.has(word[0].rstrip("/"))
        return self._marked(word[0]) if is_known else word[0]

    def _marked(self, span: str) -> str:
        self.spans.append(span.strip())
        return f"§{len(self.spans) - 1}"


def _commands_below(directive: Directive) -> str:
    """The lines of the code block that a sentence introduces, as a list of code spans."""
    block = directive.context.partition("\n```")[2].split("\n")[1:-1]
    lines = (re.sub(r"^\$ |(?:^| )#.*", "", line).strip() for line in block)
    spans = ", ".join(f"`{line}`" for line in lines if line)
    return f" {spans}" if spans and directive.text.rstrip("*_").endswith(":") else ""


def rule(title: str, checks: Sequence[object], breaks: Sequence[object], keeps: Sequence[object]) -> Header:
    return {"title": title, "checks": checks, "examples": {"breaks": breaks, "keeps": keeps}}
