import pytest

from pathrule.actions.action import CREATE, DELETE, MODIFY
from pathrule.actions.plan import CallPlan
from tests.support.scans import FILES, create_files, files_in


@pytest.fixture
def at(tmp_path):
    create_files(tmp_path)
    yield lambda name: str(tmp_path / name)
    assert files_in(tmp_path) == FILES


def test_later_steps_see_earlier_ones(at):
    plan = CallPlan()
    plan.append(at("b.txt"), lambda: "more\n")
    plan.delete(at("src"))
    plan.copy(at("b.txt"), at("src/app.ts"))
    assert [action.operation for action in plan.actions] == [MODIFY, DELETE, CREATE]
    assert plan.text(at("src/app.ts"))() == "bee\nmore\n"
    assert list(plan.listing(at("src"))) == ["app.ts"]


def test_a_folder_moves_as_one_tree_and_keeps_its_origin_on_disk(at):
    plan = CallPlan()
    plan.move(at("src"), at("lib"))
    plan.move(at("lib/gen"), at("made"))
    last = plan.actions[-1]
    assert (last.path, last.origin, last.tree, last.moved) == (at("made"), at("src/gen"), True, True)
    assert plan.text(at("made/api.ts"))() == FILES["src/gen/api.ts"]
    assert not plan.exists(at("src/app.ts")) and not plan.exists(at("lib/gen/api.ts"))


def test_writes_follow_a_planned_link_and_deleting_does_not(at):
    plan = CallPlan()
    plan.link(at("app/link"), "../a.txt")
    plan.write(at("app/link"))
    plan.delete(at("app/link"))
    assert [action.path for action in plan.actions] == [at("app/link"), at("a.txt"), at("app/link")]


def test_deleting_nothing_and_making_a_folder_change_no_file(at):
    plan = CallPlan()
    plan.delete(at("missing"))
    plan.mkdir(at("new/folder"))
    assert plan.read_only and plan.is_folder(at("new"))
