import copy
import json
import random
import re

import pytest

from pathrule.base.errors import UserError
from pathrule.clients.documents.json_document import JsonDocument

SCALARS = [0, -1.5e20, True, None, "", "é 😀", "https://x/*y*/", 'a"b\\', "}, ]"]
NEW_VALUES = [1, "// no comment", ["a", "b"], {"x": [{"y": "é"}], "z": {}}]


def document(text):
    return JsonDocument("f.json", text, trailing_commas=True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{}", '{\n  "k": {\n    "v": [1, 2]\n  }\n}'),
        ('{"a": 1}', '{"a": 1, "k": {"v": [1, 2]}}'),
        ('{"k": {}}', '{"k": {"v": [1, 2]}}'),
        ('{\n\t"k": {}\n}\n', '{\n\t"k": {\n\t\t"v": [1, 2]\n\t}\n}\n'),
        ('\ufeff{\r\n "a": 1\r\n}', '\ufeff{\r\n "a": 1,\r\n "k": {\r\n  "v": [1, 2]\r\n }\r\n}'),
        ('{\n"k": {\n  "a": 1 // why\n}}', '{\n"k": {\n  "a": 1, // why\n  "v": [1, 2]\n}}'),
        ('{"k": {\n  "a": 1,\n  // "b": 2\n}}', '{"k": {\n  "a": 1,\n  "v": [1, 2],\n  // "b": 2\n}}'),
        ('{"k": { // none yet\n}}', '{"k": { // none yet\n  "v": [1, 2]\n}}'),
    ],
)
def test_a_new_member_follows_the_files_layout_and_leaves_no_trace(old, new):
    edited = document(old)
    added = ("k", "v") if "k" in edited.data else ("k",)
    edited.set(("k", "v"), [1, 2])
    assert edited.text == new
    edited.delete(added)
    assert edited.text == old


@pytest.mark.parametrize("old", ["", "\n", "\ufeff", "// only a comment"])
def test_a_file_without_a_value_reads_as_an_empty_object(old):
    edited = document(old)
    edited.set(("a",), 1)
    assert edited.text.startswith(old)
    assert document(edited.text).data == {"a": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": 1\n"b": 2}', "f.json:3: not valid JSON: expected ',' or '}'"),
        ('{\n"a": 1,\n}', "f.json:2: not valid JSON: a comma cannot stand before '}'"),
        ("{\n'a': 1}", "f.json:2: not valid JSON: expected a name in double quotes"),
        ('{"a": "C:\\Users"}', "f.json:1: not valid JSON: a string has a stray backslash"),
        ('{"a": NaN}', "expected a value, found 'NaN}'"),
        ('{"a": 01}', "expected a value"),
        ('{"a": [1,,2]}', "expected a value"),
        ('{"a": 1 /* open', "expected ',' or '}'"),
        ('{"a": {\n', "f.json:2: not valid JSON: expected a name in double quotes, found the end"),
        ("{}\n<<<<<<< HEAD", "f.json:2: not valid JSON: expected the end of the file"),
        ("\n[]", "f.json:2: the file must hold one JSON object"),
        pytest.param('{"a": ' + "[" * 100_000, "nested more than 100 deep", id="deep"),
        pytest.param('{"a": ' + "1" * 100_000 + "}", "a number is too long", id="long"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        JsonDocument("f.json", text)


def test_a_key_given_twice_is_refused_only_on_the_way_to_an_edit():
    edited = document('{"a": 1, "a": 2,\n"k": {},\n"k": {}}')
    edited.set(("b",), 1)
    with pytest.raises(UserError, match=r"f\.json:3: `k` is given twice"):
        edited.set(("k", "v"), 1)


class Typist:
    """Makes up data, and types it as a person might: tidily, or with space and comments anywhere."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.newline, self.unit = self.random.choice(["\n", "\r\n"]), self.random.choice(["  ", "    ", "\t"])
        self.wild = seed % 2
        self.comments = 0

    def value(self, depth):
        kind = self.random.choice([dict, dict, list, None]) if depth else dict
        if kind is None or depth > 3:
            return self.random.choice(SCALARS)
        items = [self.value(depth + 1) for _ in range(self.random.randrange(4))]
        return {f"k{index}": item for index, item in enumerate(items)} if kind is dict else items

    def file(self, data):
        return self.random.choice(["", "\ufeff"]) + self.gap() + self.type(data, "") + self.gap(self.newline)

    def type(self, value, indent):
        if not isinstance(value, dict | list) or not (value or self.wild):
            return json.dumps(value, ensure_ascii=self.random.random() < 0.5)
        spread = self.random.random() < 0.7
        opener, closer = "{}" if isinstance(value, dict) else "[]"
        text = opener
        for index, key in enumerate(value if isinstance(value, dict) else range(len(value))):
            text += self.gap(self.newline + indent + self.unit if spread else " " * bool(index))
            text += f'"{key}"{self.gap()}:{self.gap(" ")}' if isinstance(value, dict) else ""
            text += self.type(value[key], indent + self.unit) + self.gap()
            text += "," if index < len(value) - 1 or self.random.random() < 0.2 else ""
        return text + self.gap(self.newline + indent if spread else "") + closer

    def gap(self, usual=""):
        if self.random.random() < 0.7 or not (self.wild or "\n" in usual):
            return usual
        self.comments += 1
        mark = f'#{self.comments}# ",}}]'
        tidy = [f" // {mark}{usual}", f" /* {mark} */{usual}"] if "\n" in usual else []
        wild = ["", "  ", self.newline * 2, f"//{mark}{self.newline}", f"/*{self.newline}{mark}*/"]
        return self.random.choice(tidy + wild * self.wild)

    def pick(self, data):
        """The path of some container."""
        path = ()
        while self.random.random() < 0.7:
            keys = data if isinstance(data, dict) else range(len(data))
            inner = [key for key in keys if isinstance(data[key], dict | list)]
            if not inner:
                break
            path += (self.random.choice(inner),)
            data = data[path[-1]]
        return path, data


def meaning(text):
    """The data, by a reader that shares nothing with the one under test."""
    for noise in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[}\]])"):
        text = re.sub(rf'("(?:[^"\\]|\\.)*")|{noise}', lambda found: found[1] or "", text, flags=re.DOTALL)
    return json.loads(text.removeprefix("\ufeff"))


def marks(text):
    return re.findall(r"#\d+#", text)


def test_adding_to_any_file_changes_only_that_and_deleting_undoes_it():
    for seed in range(800):
        typist = Typist(seed)
        data = typist.value(0)
        old = typist.file(data)
        expected, edited, value = copy.deepcopy(data), document(old), typist.random.choice(NEW_VALUES)
        path, container = typist.pick(expected)
        key, had_members = "new" if isinstance(container, dict) else len(container), bool(container)
        if key == "new":
            container[key] = value
            edited.set((*path, key), value)
        else:
            container.append(value)
            edited.append(path, value)
        assert (meaning(edited.text), marks(edited.text)) == (expected, marks(old)), seed
        assert "\r\n" not in old or "\n" not in edited.text.replace("\r\n", ""), seed
        edited.delete((*path, key))
        assert (meaning(edited.text), marks(edited.text)) == (data, marks(old)), seed
        assert edited.text == old or (typist.wild and not had_members), seed


@pytest.mark.parametrize("deleting", [True, False])
def test_any_member_can_be_deleted_or_replaced_and_the_comments_around_it_stay(deleting):
    for seed in range(600):
        typist = Typist(seed)
        data = typist.value(0)
        edited = document(typist.file(data))
        path, container = typist.pick(data)
        if not container:
            continue
        key = typist.random.choice(list(container) if isinstance(container, dict) else range(len(container)))
        member = edited._member(edited._node(path), (key,))
        outside = marks(
            edited.text[: member.start if deleting else member.node.start] + edited.text[member.node.end :]
        )
        if deleting:
            del container[key]
            edited.delete((*path, key))
        else:
            container[key] = NEW_VALUES[-1]
            edited.set((*path, key), NEW_VALUES[-1])
        assert (meaning(edited.text), marks(edited.text)) == (data, outside), seed
