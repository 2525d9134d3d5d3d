"""Reads one instruction file, with all that it imports, as passages that know their scope."""

from __future__ import annotations

import os
import posixpath
import re
from dataclasses import dataclass, field
from functools import partial

from pathrule.clients.companions.generated import MARKER, is_ours, marker_lines, without_our_block
from pathrule.importing.drafts import ImportedDrafts
from pathrule.importing.instructions import locations
from pathrule.importing.instructions.activation import scope_of
from pathrule.importing.instructions.discovery import DiscoveredFile
from pathrule.importing.instructions.headers import KEYS, InstructionText, read_page
from pathrule.importing.instructions.markdown import fenced, outline, prose, without_block_comments
from pathrule.importing.instructions.mentions import (
    MAX_HOPS,
    MAX_MENTIONS,
    bare,
    file_named,
    is_only_mentions,
    mentions_in,
    paths_referred_to,
)
from pathrule.importing.instructions.patterns import Scope
from pathrule.importing.instructions.redaction import CredentialFinder, no_credentials, redact
from pathrule.importing.instructions.repo_files import RepoFiles, Route, Unreadable
from pathrule.records.credentials import STAND_IN
from pathrule.records.decoding import NotText, decode
from pathrule.records.header.document import MERGE_MARKER
from pathrule.records.header.spelling import normalise_key
from pathrule.records.header.values import Fields
from pathrule.records.model import Layer
from pathrule.records.reader import MAX_RECORD_BYTES, tidy_body

MAX_HEADINGS = 2000
HEADER_NOT_KEPT = "its header has text that no record has"

_PROSE_ENDINGS = ("", ".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst")
_MEMORY_STUB = re.compile(r"^<claude-mem-context>.*?(?:</claude-mem-context>|\Z)", re.DOTALL | re.MULTILINE)
_SECOND_HEADER = re.compile(r"\s*---[ \t]*\n[\w-]+:")


@dataclass(frozen=True)
class Passage:
    """One file's text, as reached from the file that a tool loads."""

    found: DiscoveredFile
    origin: str
    """The file that holds the text."""
    text: str
    scope: Scope
    layer: Layer
    title: str = ""
    description: str = ""


@dataclass
class InstructionSource:
    """A file that a tool loads, and how its import went."""

    found: DiscoveredFile
    needs: set[str] = field(default_factory=set)
    """Every file and link that it was read through."""
    unread: set[str] = field(default_factory=set)
    """The file itself, or parts of it, that had to be left out."""
    why_it_stays: str = ""
    """A reason not to remove it, although it is imported."""


class Reader:
    """Reads one discovered file, and reports what it skips or guesses."""

    def __init__(
        self,
        found: DiscoveredFile,
        tree: RepoFiles,
        report: ImportedDrafts,
        find_credentials: CredentialFinder = no_credentials,
    ) -> None:
        self.found = found
        self.tree = tree
        self.report = report
        self.find_credentials = find_credentials
        self.guess = partial(report.guess, found.path)
        self.source = InstructionSource(found, set(found.route.paths))

    def passages(self) -> list[Passage]:
        """The file's text, and that of each file it imports. Raises Unreadable."""
        page, scope = self.page()
        if dropped := [key for key in page.fields if normalise_key(key) not in KEYS]:
            self.guess(f"these keys have no effect on its scope, and are not kept: {', '.join(dropped)}")
        if dropped or not page.is_whole:
            self.source.why_it_stays = HEADER_NOT_KEPT
        description = page.text("description")
        title = page.text("title") or page.text("name")
        text, route = self._tidied(page.body, self.found.route) or description, self.found.route
        first = Passage(self.found, route.real, text, scope, self.layer(), title, description)
        reached = self._with_imports(first) if self._is_claude_style() else [first]
        passages = [passage for passage in reached if passage.text]
        if not passages:
            self.report.skip(self.found.path, "it has no text of its own")
        for passage in passages:
            self._report_unfollowed(passage)
        return passages

    def page(self) -> tuple[InstructionText, Scope]:
        """The file's header and body, and its scope. Raises Unreadable."""
        location = self.found.location
        text = self._text(self.found.route)
        page = InstructionText(Fields(), text, has_header=False)
        if location.has_header:
            page = read_page(text, self.guess, any_keys=location.format == "skill")
        if page.has_header and _SECOND_HEADER.match(page.body):
            self.guess("it has a second header, which is kept as text; the first decides")
        self._note_the_place()
        return page, scope_of(page, location, self.tree, self.guess)

    def layer(self) -> Layer:
        if self.is_shared(self.found.route) and not locations.is_personal(self.found.path):
            return "team"
        self.source.why_it_stays = "it is personal"
        return "personal"

    def is_shared(self, route: Route) -> bool:
        return self.tree.shared.issuperset(route.paths) and not locations.is_personal(route.real)

    def leave_out(self, part: str, reason: object) -> None:
        self.source.unread.add(part)
        self.report.skip(self.found.path, f"{part} is left out: {reason}")

    def _is_claude_style(self) -> bool:
        return self.found.location.format in ("agents", "claude")

    def _note_the_place(self) -> None:
        found = self.found
        if folder := found.location.sample_folder:
            self.guess(
                f"it lies under {folder}/ and may be a sample; it applies to {found.location.base} only"
            )
            self.source.why_it_stays = "it may be a sample"
        elif found.location.base and found.location.format not in ("agents", "skill"):
            self.guess(f"it is not at the root, so it is confined to {found.location.base}")
        if found.location.format == "agents" and locations.has_odd_case(found.path):
            self.guess("with this letter case, a client loads it only on macOS and Windows")
            self.source.why_it_stays = "with this letter case it may be an ordinary page"
        for link in {link for route in (found.route, *found.supporting.values()) for link in route.links}:
            if not os.path.islink(self.tree.root / link):
                self.report.guess(link, "it holds only a path, and is read as a link to it")

    def _text(self, route: Route) -> str:
        try:
            decoded = decode(self.tree.read(route.real, MAX_RECORD_BYTES))
        except NotText as error:
            raise Unreadable(str(error)) from None
        if decoded.is_guess:
            self.report.guess(
                route.real, "it is not UTF-8, and may be misread as Windows-1252; save it as UTF-8"
            )
            self.source.why_it_stays = "its encoding is a guess"
        if MERGE_MARKER.search(decoded.text) and MERGE_MARKER.search(prose(decoded.text)):
            raise Unreadable("it has a merge conflict")
        if (
            len(outline(decoded.text).headings) > MAX_HEADINGS
            or len(mentions_in(decoded.text)) > MAX_MENTIONS
        ):
            raise Unreadable(f"it is past the limit of {MAX_HEADINGS:,} headings or {MAX_MENTIONS:,} @ names")
        return self._without_our_block(self._without_credentials(decoded.text, route), route)

    def _without_credentials(self, whole: str, route: Route) -> str:
        text, taken = redact(whole, self.find_credentials)
        for line, kind in taken:
            self.report.skip(route.real, f"what looks like {kind} is replaced by {STAND_IN}", line)
            self.source.why_it_stays = f"{route.real} has a credential that no record has"
        return text

    def _without_our_block(self, whole: str, route: Route) -> str:
        text = whole
        for path in route.paths:
            text = without_our_block(tuple(path.split("/")), text)
        if marker_lines(text) or MARKER in text.split("\n"):
            raise Unreadable("it holds text that pathrule generated, and where that ends is not clear")
        if text == whole:
            return text
        self.source.why_it_stays = "pathrule keeps a block of its own in it"
        return re.sub("\n{3,}", "\n\n", text)

    def _tidied(self, text: str, route: Route) -> str:
        """The text without generated blocks and hidden comments.

        The file that holds the text decides, so that it reads the same however it is reached.
        """
        places = (self.found.location, locations.locate(route.real))
        if any(place and place.format == "agents" for place in places) and _MEMORY_STUB.search(text):
            self._drop("its <claude-mem-context> block is generated, and is left out")
            text = _MEMORY_STUB.sub("", text)
        if locations.is_claude_file(route.real) and (visible := without_block_comments(text)) != text:
            self._drop("its HTML comments are left out, as Claude Code leaves them out")
            text = visible
        return tidy_body(text)

    def _drop(self, reason: str) -> None:
        self.report.skip(self.found.path, reason)
        self.source.why_it_stays = reason

    def _with_imports(self, first: Passage) -> list[Passage]:
        """The passage and all that it imports.

        Breadth first, so that a file counts at its fewest hops.
        """
        seen, waiting, passages = {first.origin}, [(first, 0)], []
        for passage, hops in waiting:
            imported = self._imports(passage)
            for route in imported:
                if route.real in seen:
                    continue
                seen.add(route.real)
                try:
                    if hops == MAX_HOPS:
                        raise Unreadable(f"it is more than {MAX_HOPS} imports away")
                    waiting.append((self._imported(route, passage), hops + 1))
                except Unreadable as reason:
                    self.leave_out(route.real, reason)
            if not imported or not is_only_mentions(passage.text):
                passages.append(passage)
        return passages

    def _imports(self, passage: Passage) -> list[Route]:
        routes = []
        folders = [posixpath.dirname(passage.origin)]
        if passage.origin == self.found.route.real:
            folders.append(posixpath.dirname(self.found.path))
        for mention in mentions_in(passage.text):
            try:
                route = file_named(mention, folders, self.tree)
            except Unreadable as reason:
                self.leave_out(bare(mention), reason)
                continue
            if route and not is_ours(tuple(route.real.split("/"))):
                routes.append(route)
            elif not route and bare(mention).lower().endswith(".md"):
                self.guess(f"@{bare(mention)} names no file, and stays as text")
        return routes

    def _report_unfollowed(self, passage: Passage) -> None:
        """Note each file that an `@` points at, and whose text the import did not take in."""
        folders = [posixpath.dirname(passage.origin), self.found.location.base]
        cause = (
            "write it as `@path` from the file's folder, with `\\ ` for a space"
            if self._is_claude_style()
            else "only CLAUDE.md and its like have imports"
        )
        for path in paths_referred_to(passage.text, folders, self.tree):
            if path not in self.source.needs | self.source.unread and not is_ours(tuple(path.split("/"))):
                self.guess(f"the @ before {path} is not followed, and stays as text; {cause}")

    def _imported(self, route: Route, importer: Passage) -> Passage:
        self.source.needs.update(route.paths)
        text, ending = self._text(route), posixpath.splitext(route.real)[1].lower()
        if ending in _PROSE_ENDINGS:
            location = locations.locate(route.real)
            if ending == ".mdc" or (location and location.has_header):
                page = read_page(text, partial(self.report.guess, route.real))
                text = tidy_body(page.body) or page.text("description")
            text = self._tidied(text, route)
        elif text := tidy_body(text):
            text = fenced(text, ending[1:])
        layer = importer.layer if self.is_shared(route) else "personal"
        if layer == "personal":
            self.source.why_it_stays = (
                self.source.why_it_stays or f"it imports {route.real}, which is personal"
            )
        return Passage(self.found, route.real, text, importer.scope, layer)
