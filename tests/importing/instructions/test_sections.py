import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathrule.base.wording import size
from pathrule.importing.instructions.sections import MAX_CHARACTERS, split_text

PARAGRAPH = "word " * 300 + "end."
BLOCKS = [
    *("# A", "## B", "### C", "#### D", "Setext\n===", "---", "", "Short.", "- item\n  - inner", "> # quote"),
    *(PARAGRAPH, "😀" * 1500, "x" * 6000, "```\n# code\n```", "```py\n" + "line = 1\n" * 400 + "```", "~~~"),
]


def split(text):
    return split_text(text, lambda section: False)


def test_a_short_text_stays_whole():
    assert [section.text for section in split("# A\n\nOne.\n\n## B\n\nTwo.")] == [
        "# A\n\nOne.\n\n## B\n\nTwo."
    ]


def test_it_splits_no_deeper_than_it_must():
    text = (
        f"# A\n## B\n{PARAGRAPH}\n### C\nShort.\n## D\n### E\n{PARAGRAPH}\n```\n# F\n```\n### G\n{PARAGRAPH}"
    )
    sections = split(text)
    assert [section.headings for section in sections] == [("A", "B"), ("A", "D", "E"), ("A", "D", "G")]
    assert "\n".join(section.text for section in sections) == text


def test_a_list_is_cut_between_its_items():
    sections = split("# A\n\n" + "".join(f"- Item {n}\n  - {'detail ' * 20}\n" for n in range(40)))
    assert [section.part for section in sections] == [1, 2, 3]
    assert all(section.text.startswith("- Item") for section in sections[1:])


def test_a_fence_that_is_cut_is_closed_and_opened_again():
    first, second = split("```py\n" + "line = 1\n" * 400 + "```")
    assert all(
        each.text.startswith("```py\nline") and each.text.endswith("1\n```") for each in (first, second)
    )


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(BLOCKS), max_size=12), st.sampled_from(["\n", "\n\n"]), st.booleans())
def test_every_piece_fits_and_nothing_is_lost(blocks, gap, apart):
    def letters(text):
        return "".join(
            "".join(line.split()) for line in text.split("\n") if not line.startswith(("```", "~~~"))
        )

    text = gap.join(blocks)
    pieces = [section.text for section in split_text(text, lambda section: apart)]
    assert all(0 < size(piece) <= MAX_CHARACTERS for piece in pieces)
    assert letters("\n".join(pieces)) == letters(text)
