import importlib.util
import sys

import pytest

from pathrule.operations.search import search

needs_extra = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ["onnxruntime", "tokenizers", "huggingface_hub"])),
    reason="the real model needs the `semantic` extra",
)


@pytest.mark.slow
@needs_extra
def test_minilm_finds_records_that_share_no_word_with_the_query(workspace, configure, repo):
    wanted = {"dollars and pennies": "money", "visually impaired people on our website": "a11y"}
    assert not any(search(workspace, query).records for query in wanted)
    configure('model = "Xenova/all-MiniLM-L6-v2"')
    repo.record("memory", "long", "Lorem ipsum, 字. " * 5000)
    for query, name in wanted.items():
        result = search(workspace, query)
        assert (result.notices, result.by_meaning, result.records[0].id) == ([], True, name)
    assert search(workspace, "giraffes of the savanna").records == []


@needs_extra
def test_a_folder_without_a_model_falls_back_to_words(workspace, configure, tmp_path):
    configure(f"model = '{tmp_path}'")
    result = search(workspace, "cents")
    assert [found.id for found in result.records] == ["money"]
    assert "cannot be loaded" in result.notices[0]


def test_without_the_extra_the_notice_says_what_to_install(workspace, configure, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    configure('model = "someone/some-model"')
    assert "pathrule[semantic]" in search(workspace, "cents").notices[0]
