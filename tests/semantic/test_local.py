import importlib.util
import sys

import pytest

from pathrule.operations.search import search

needs_extra = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ["onnxruntime", "tokenizers", "huggingface_hub"])),
    reason="the real model needs the `semantic` extra",
)


@needs_extra
def test_minilm_finds_records_that_share_no_word_with_the_query(cache, configure, repo):
    wanted = {"dollars and pennies": "money", "visually impaired people on our website": "a11y"}
    assert not any(search(cache(), query).records for query in wanted)
    configure('model = "Xenova/all-MiniLM-L6-v2"')
    repo.record("memory", "long", "Lorem ipsum, 字. " * 5000)
    for query, name in wanted.items():
        result = search(cache(), query)
        assert (result.notices, result.by_meaning, result.records[0].id) == ([], True, name)
    assert search(cache(), "giraffes of the savanna").records == []


@needs_extra
def test_a_folder_without_a_model_falls_back_to_words(cache, configure, tmp_path):
    configure(f"model = '{tmp_path}'")
    result = search(cache(), "cents")
    assert [found.id for found in result.records] == ["money"]
    assert "cannot be loaded" in result.notices[0]


def test_without_the_extra_the_notice_says_what_to_install(cache, configure, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    configure('model = "someone/some-model"')
    assert "pathrule[semantic]" in search(cache(), "cents").notices[0]
