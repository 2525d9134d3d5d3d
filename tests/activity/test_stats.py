from datetime import date

from pathrule.activity import log
from pathrule.activity.notes import log_activity
from pathrule.activity.reading import read_moment
from pathrule.activity.stats import activity_stats
from tests.support.claude import Claude
from tests.support.cli import pathrule


def test_records_sessions_and_costs(workspace, repo, claude):
    repo.write({"gen/a.ts": "", "gen/b.ts": ""})
    repo.record("memory", "unused", "Never touched.", paths=["docs"])
    repo.record("memory", "idea", "Not in force.", status="draft")
    other = Claude(repo)
    pushed = [each.read("billing/pay.py").context for each in (claude, claude.subagent(), other)]
    assert other.plan("rm gen/a.ts gen/b.ts").decision == "deny"
    log_activity(workspace, wrong=["cents"])
    stats = activity_stats(workspace)
    gen, cents, unused = stats.records
    assert (gen.id, gen.denials, unused.id, unused.shown) == ("gen", 1, "unused", 0)
    assert (cents.shown, cents.characters, cents.wrong) == (3, len("".join(pushed)), 1)
    assert (stats.totals.contexts, stats.totals.pushed, stats.totals.denials) == (3, cents.characters, 1)
    assert stats.one_file == len("centsAmounts are whole cents.genRun the generator.unusedNever touched.")
    assert stats.one_file_cost == 3 * stats.one_file
    sessions = [(each.session, each.contexts, each.denials) for each in stats.sessions]
    assert sessions == [(other.fields["session_id"], 1, 1), (claude.fields["session_id"], 2, 0)]


def test_days_are_local_and_a_removed_record_keeps_its_counts(workspace):
    denials = [("2026-03-01T00:10", "gen"), ("2026-03-01T23:50", "gone"), ("2026-03-03T12:00", "gone")]
    lines = [
        {"kind": "denial", "at": read_moment(at).timestamp(), "records": [{"id": id}]} for at, id in denials
    ]
    lines.append({**lines[-1], "kind": "delivery", "event": "mcp", "size": 7})
    log.log(workspace.cache().workspace_key, lines)
    stats = activity_stats(workspace)
    days = [(each.day, each.denials, each.pushed, each.fetched) for each in stats.days]
    assert days == [(date(2026, 3, 1), 2, 0, 0), (date(2026, 3, 3), 1, 0, 7)]
    assert (stats.records[0].id, stats.records[0].title, stats.records[0].denials) == ("gone", None, 2)
    assert activity_stats(workspace, read_moment("2026-03-02")).totals.denials == 1


def test_the_command(workspace, repo, claude):
    assert pathrule(repo.root, "stats").out == "Nothing is logged yet.\n"
    size = len(claude.read("billing/pay.py").context)
    lines = [" ".join(line.split()) for line in pathrule(repo.root, "stats").out.splitlines()]
    assert lines[:3] == ["ID SHOWN CHARACTERS", f"cents 1 {size}", "1 more, 1 of them never shown: add --all"]
    assert f"{size} characters pushed by hooks, to 1 context" in lines
    assert "gen" in pathrule(repo.root, "stats", "--all").out
    assert pathrule(repo.root, "stats", "--json").json["totals"]["pushed"] == size
