"""Notices a standing instruction in a prompt, and suggests saving it.

A missed one costs little and a wrong suggestion annoys, so only sentences built like an order count.
"""

from __future__ import annotations

import os

from pathrule.base.places import STORE, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.delivery.context import ContextBuilder

SUGGESTION = (
    "That reads like a standing instruction. If it should outlast this session and no record says it, "
    "offer to save it for the paths it concerns (write_rule or write_memory)."
)

_TYPED_CHARACTERS = 700
"""A longer paragraph is taken as pasted."""
_SIGNS = (
    *("always", "ever", "now on", "here on", "point on", "forward", "future", "remember", "rule"),
    *("convention", "policy", "in this", "anymore", "again", "time you", "henceforth"),
    *("next time", "in mind", "we don", "we do not", "we only", "this repo", "this project", "this codebase"),
)
"""Every shape in the grammar has one of these. Most prompts have none, and need not load it."""


def suggest_saving(prompt: str, root: str, context: ContextBuilder) -> None:
    """A prompt that reaches two registered hooks gets one line."""
    has_store = states_instruction(prompt) and os.path.isdir(os.path.join(root, STORE))
    if has_store and context.session.first_time(
        f"capture {digest(prompt[:_TYPED_CHARACTERS] + prompt[-200:])}"
    ):
        context.say(SUGGESTION)


def states_instruction(prompt: str) -> bool:
    text = _typed_part(prompt).lower()
    if not any(sign in text for sign in _SIGNS):
        return False
    from pathrule.delivery.capture_grammar import has_instruction

    return has_instruction(text)


def _typed_part(prompt: str) -> str:
    """People type before or after what they paste, and a line that ends in a colon announces a paste."""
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
