"""Keeps pathrule's own words apart from everyone else's in what the model reads.

Each thing that pathrule says opens with MARK, and no other text may contain it.
"""

from __future__ import annotations

MARK = "[pathrule]"
CLIENT_CAP = 10_000
"""Claude Code and Codex cut context that is longer."""

# A no-break space leaves the text readable, but no longer ours or the client's own framing.
_POSES = ("[pathrule", "<system-reminder", "</system-reminder", "<hook_context", "</hook_context")
_CONTROLS = dict.fromkeys(code for code in (*range(32), *range(127, 160)) if code not in (9, 10))


def quoted(text: str) -> str:
    """Someone else's text, made unable to pose as framing or a verdict, or to steer a terminal."""
    text = text if text.replace("\n", "").isprintable() else text.translate(_CONTROLS)
    text = text.replace("breaks rule", "breaks\u00a0rule")
    if "[" not in text and "<" not in text:
        return text
    lowered = text.lower() if text.isascii() else "".join(character.lower()[0] for character in text)
    cuts = [0]
    for pose in _POSES:
        at = lowered.find(pose)
        while at >= 0:
            cuts.append(at + 1)
            at = lowered.find(pose, at + 1)
    cuts.sort()
    return "\u00a0".join(text[cuts[n] : cuts[n + 1] if n + 1 < len(cuts) else None] for n in range(len(cuts)))


def one_line(text: str, limit: int = 200) -> str:
    return shortened(quoted(" ".join(text[: limit * 4].split())), limit)


def size(text: str) -> int:
    """Length as clients count it, in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16", "surrogatepass")) // 2 - 1


def shortened(text: str, limit: int) -> str:
    """At most `limit` units of the text, cut at the end of a line or word if one is near."""
    if len(text) <= limit and size(text) <= limit:
        return text
    text = text[: max(limit - 1, 0)]
    while text and size(text) >= limit:
        text = text[: -((size(text) - limit) // 2 + 1)]
    for separator in ("\n", " "):
        if (cut := text.rfind(separator)) > len(text) * 0.8:
            return text[:cut] + "…"
    return text + "…"


def some_of(names: list[str], most: int = 3) -> str:
    """The first few names, and how many more there are: "a, b, c and 2 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def joined(*parts: str) -> str:
    return "\n".join(filter(None, parts))
