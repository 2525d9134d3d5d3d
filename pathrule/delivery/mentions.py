"""Finds the paths, file names and skills that a prompt names."""

from __future__ import annotations

import os

from pathrule.base.globs import fold
from pathrule.base.request import expand_home
from pathrule.cache.reader import storable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import RepoPath, WorkTrees

_EDGE = 20_000
"""Of a long prompt only this much of each end is read: the user's own words stand around what was pasted."""
_MOST_SKILLS = 40
_NAMES_AN_END = 20
_PATH_SIGNS = frozenset("/\\.@")
_MOST_LISTED = 5000
_DOTLESS = (
    "BUILD",
    "CHANGELOG",
    "CODEOWNERS",
    "LICENSE",
    "OWNERS",
    "README",
    "VERSION",
    "justfile",
    "makefile",
)
_OPENERS = "([{<\"'`*“‘«,"
_CLOSERS = ")]}>\"'`*”’».,;:!?"
_SEPARATORS = str.maketrans(dict.fromkeys('`"=,;|，。、：；！？（）「」', " "))
_MARKS = str.maketrans(dict.fromkeys("()[]{}<>:&+!?*'", " "))
_NAMES_A_WORD = 4
_GIT_TIMEOUT = 1.0


def named_skills(prompt: str) -> list[str]:
    """Each `::name` that starts a word, so not the one in `Build::release`."""
    words = (word.lstrip(_OPENERS).rstrip(_CLOSERS) for word in _words(_ends(prompt)) if "::" in word)
    return list(dict.fromkeys(word[2:] for word in words if word.startswith("::")))[:_MOST_SKILLS]


def mentioned_paths(prompt: str, cwd: RepoPath, trees: WorkTrees) -> tuple[list[RepoPath], list[RepoPath]]:
    """The files and folders that the prompt names: those that exist, and those that might be about to."""
    existing: list[RepoPath] = []
    missing = []
    # The root may have a space in it, so absolute paths are made relative before the text is split.
    from_here = "../" * len(cwd.parts) or "./"
    text = _ends(prompt).replace(os.path.join(cwd.tree.root, ""), from_here)
    for whole in _path_like(text):
        for name in [whole] if _on_disk(whole, cwd) else [whole, *_between_marks(whole)]:
            if found := _on_disk(name, cwd):
                existing += trees.locate(found)
            elif " " not in name:
                missing.append(name.removeprefix("./").rstrip("/"))
    for path in _run_together(cwd.tree.root, [name for name in missing if not name.isascii()]):
        existing += trees.locate(os.path.join(cwd.tree.root, path))
    unique = _unique_files(
        cwd.tree.root, [name for name in missing if _is_file_name(name.rpartition("/")[2])]
    )
    existing += [
        repo_path for path in unique.values() for repo_path in trees.locate(os.path.join(cwd.tree.root, path))
    ]
    planned = [name for name in missing if "/" in name and name not in unique]
    return existing, [
        repo_path for name in planned for repo_path in trees.locate(os.path.join(cwd.tree.root, name))
    ]


def _ends(prompt: str) -> str:
    return storable(prompt if len(prompt) <= 2 * _EDGE else f"{prompt[:_EDGE]}\n{prompt[-_EDGE:]}")


def _on_disk(name: str, cwd: RepoPath) -> str:
    """Return the absolute path of the file or folder that a name stands for, or "" if there is none."""
    bases = dict.fromkeys((cwd.absolute, cwd.tree.root))
    options = (os.path.join(base, form) for form in _spellings(name) for base in bases)
    return next(filter(os.path.exists, options), "")


def _words(text: str) -> list[str]:
    """Split at spaces. A word that mixes alphabets or has other marks is followed by its Latin parts.

    Chinese, Japanese and Thai put no space around a path, and Korean and Hebrew join particles to it.
    """
    if text.isascii():
        return text.split()
    blanks = {
        ord(each): " " for each in set(text) if not (each.isascii() or (each < "\u0250" and each.isalpha()))
    }
    return [
        part
        for word in text.split()
        for part in (word, *(() if word.isascii() else filter(_stands_alone, word.translate(blanks).split())))
    ]


def _between_marks(name: str) -> list[str]:
    """Return the paths within a word that names no file as a whole, such as `at(a/b.py)` or `a.py->b.py`."""
    parts = name.replace("->", " ").translate(_MARKS).split() if " " not in name else []
    return _first_names([*filter(_stands_alone, parts)])[:_NAMES_A_WORD] if parts != [name] else []


def _stands_alone(part: str) -> bool:
    """Whether a part of a word is more than the end of a longer path, as `/README.md` would be."""
    return part[0] != "/" or part.count("/") > 1


def _run_together(root: str, words: list[str]) -> list[str]:
    """Return the files and folders with names in other alphabets that stand somewhere within these words.

    Nothing shows where such a name begins or ends, so the repository's own names are looked for.
    """
    text = fold(" ".join(words), False)
    if not text:
        return []
    named: dict[str, set[str]] = {}
    for path in _files(root, ["*[! -~]*"]):
        parts = fold(path, False).split("/")
        if "." in parts[-1] and parts[-1] in text:
            for ending in ("/".join(parts[at:]) for at in range(len(parts))):
                named.setdefault(ending, set()).add(path)
        for depth in range(1, len(parts) if f"{parts[0]}/" in text else 0):
            named["/".join(parts[:depth])] = {"/".join(path.split("/")[:depth])}
    found: list[str] = []
    # The longest name wins, and uses up its stretch of the text.
    for name in sorted(
        (name for name in named if not name.isascii() and name in text), key=len, reverse=True
    ):
        found += named[name] if name in text and len(named[name]) == 1 else ()
        text = text.replace(name, " ")
    return found


def _spellings(name: str) -> list[str]:
    """Return the paths that a typed name may stand for.

    People write `/lib/a.js` for a path from the root too, and diffs write `a/lib/a.js`.
    """
    in_a_diff = name[2:] if name[:2] in ("a/", "b/") and name[2:] else name
    return list(dict.fromkeys([expand_home(name), name.lstrip("/") or name, in_a_diff]))


def _path_like(text: str) -> list[str]:
    """Return the names in the text that look like paths. Of too many, those nearest to each end are kept."""
    words = _candidates(text)
    first = _first_names(words)
    return (
        list(dict.fromkeys(first + _first_names(words[::-1])[::-1])) if len(first) == _NAMES_AN_END else first
    )


def _candidates(text: str) -> list[str]:
    """The words that could name a path, and then the spans that could name one with a space in it."""
    words = _words(text.replace("](", " ").translate(_SEPARATORS))
    spans = [span for quote in "`\"'" for span in text.split(quote)[1::2] if " " in span and len(span) < 200]
    if "/" in text:
        pairs = zip(words, words[1:], strict=False)  # noqa: RUF007 (itertools is not loaded)
        spans += [f"{one} {other}" for one, other in pairs if "/" in one and "/" in other]
    # A log names one file at a thousand lines.
    unnumbered = (head[:-1] if (head := word.rstrip("0123456789"))[-1:] == ":" else word for word in words)
    return [
        word
        for word in dict.fromkeys((*unnumbered, *spans))
        if not _PATH_SIGNS.isdisjoint(word) or word.lower() != word or "file" in word
    ]


def _first_names(words: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for word in words:
        if len(names) == _NAMES_AN_END:
            break
        if "://" not in word and "\0" not in word and len(word) <= 1000:
            name = _bare(word)
            if name.strip("./") and ("/" in name or word[0] == "@" or _is_file_name(name)):
                names[name] = None
    return list(names)


def _is_file_name(name: str) -> bool:
    stem, dot, ending = name.rpartition(".")
    if dot:
        return ending.isalnum() and not ending.isdigit() and bool(stem or len(ending) > 2)
    return name in _DOTLESS or (name[:1].isupper() and name.endswith("file") and name != "Profile")


def _bare(word: str) -> str:
    """The word without the punctuation around it, an `@` before it, or a place in the file after it."""
    name = word.replace("\\", "/").lstrip(_OPENERS).removeprefix("@").partition("#")[0].partition("::")[0]
    name = name.removesuffix("'s")
    if name.rpartition("(")[2].rstrip(_CLOSERS).isdigit() and "(" in name:
        name = name.rpartition("(")[0]
    while name and name[-1] in _CLOSERS:
        opener = {")": "(", "]": "["}.get(name[-1])
        if opener and name.count(opener) >= name.count(name[-1]):
            break
        name = name[:-1]
    while ":" in name and name.rpartition(":")[2].replace("-", "").isdigit():
        name = name.rpartition(":")[0]
    return name


def _unique_files(root: str, names: list[str]) -> dict[str, str]:
    """For each name that ends the path of exactly one file, that path."""
    names = [name for name in names if not name.startswith(("/", "..")) and not set(name) & set("*?")]
    if not names:
        return {}
    paths = _files(root, [":(glob)**/" + name.replace("[", "\\[") for name in names])
    matches = {name: [path for path in paths if f"/{path}".endswith(f"/{name}")] for name in names}
    return {name: found[0] for name, found in matches.items() if len(found) == 1}


def _files(root: str, patterns: list[str]) -> set[str]:
    """Return the files that match git's patterns or, without git, all those of a small project."""
    from pathrule.base.git import GitError, files_matching

    try:
        return set(files_matching(root, *patterns, timeout=_GIT_TIMEOUT))
    except GitError:
        return _some_files(root)


def _some_files(root: str) -> set[str]:
    """List a small project's files without git. A large project gives none."""
    paths: set[str] = set()
    for visited, (folder, folders, files) in enumerate(os.walk(root)):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        paths.update(os.path.join(folder, name)[len(root) + 1 :].replace(os.sep, "/") for name in files)
        if len(paths) + visited > _MOST_LISTED:
            return set()
    return paths
