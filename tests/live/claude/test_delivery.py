from tests.live.claude.model import call
from tests.support.cli import pathrule


def test_context_reaches_the_model_once(claude):
    read = claude.read("billing/pay.py")
    model = claude.session(read, read, prompt="when does the webhook retry queue drain?")
    assert model.counts("ZQROOT") == [1, 1, 1]
    assert model.counts("ZQQUEUE") == [1, 1, 1]
    assert model.counts("ZQCENTS") == [0, 1, 1]


def test_a_shell_command_that_reads_a_file_brings_its_records(claude):
    model = claude.session(call("Bash", command="cd billing && cat pay.py | wc -l"))
    assert model.counts("ZQCENTS") == [0, 1]


def test_parallel_reads_bring_a_record_once(claude, repo):
    names = [f"billing/{number}.py" for number in range(6)]
    repo.write(dict.fromkeys(names, "x = 1\n"))
    assert claude.session([claude.read(name) for name in names]).counts("ZQCENTS") == [0, 1]


def test_a_start_in_a_subfolder_brings_that_folders_records(claude):
    model = claude.session(folder="billing")
    assert (model.counts("ZQROOT"), model.counts("ZQCENTS")) == ([1], [1])


def test_a_subagent_is_told_what_its_parent_already_knows(claude):
    read = claude.read("billing/pay.py")
    model = claude.session(read, claude.delegate("ZQHELPER"), subagents={"ZQHELPER": [read]})
    assert model.first_seen("ZQCENTS") == 1
    assert model.counts("ZQROOT", "ZQHELPER") == [1, 1]
    assert model.counts("ZQCENTS", "ZQHELPER") == [0, 1]


def test_a_resumed_session_is_not_told_again(claude):
    read = claude.read("billing/pay.py")
    claude.session(read)
    model = claude.session(read, flags=["--continue"])
    assert (model.counts("ZQROOT"), model.counts("ZQCENTS")) == ([1, 1], [1, 1])


def test_imported_text_arrives_once_from_whichever_side_has_it(claude, repo):
    steps = {
        "read": claude.read("read/a.py"),
        "new": claude.write("new/b.py"),
        "cat": call("Bash", command="cat cat/a.py"),
        "sed": call("Bash", command="sed -n '1,5p' sed/a.py"),
        "pipe": call("Bash", command="cat pipe/a.py | wc -l"),
        "shell": call("Bash", command="echo 1 > shell/b.py"),
    }
    for name in steps:
        repo.write({f"{name}/CLAUDE.md": f"ZQ{name}\n", f"{name}/a.py": "x = 1\n" * 20_000})
    repo.write({"read/a.py": "x = 1\n", "read/CLAUDE.md": "@one.md\n"})
    repo.write({"read/one.md": "See @two.md\n", "read/two.md": "ZQread\n", "CLAUDE.md": "ZQTOP\n"})
    repo.write({".claude/rules/a.md": "---\npaths:\n  - '**/a.py'\n---\nZQRULE\n"})
    repo.write({".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: ZQSKILL\n---\nTag it.\n"})
    pathrule(repo.root, "import")
    explore = call(
        "Agent", description="a", prompt="ZQSCOUT", subagent_type="Explore", run_in_background=False
    )
    model = claude.session(
        *steps.values(),
        call("Bash", command="cat read/a.py new/b.py cat/a.py sed/a.py | wc -l"),
        claude.delegate("ZQHELPER"),
        explore,
        prompt="tidy read/a.py",
        subagents={"ZQHELPER": [steps["read"]], "ZQSCOUT": [steps["read"]]},
    )
    assert [model.first_seen(f"ZQ{name}") for name in steps] == [1, 2, 3, 4, 5, 6]
    assert [model.counts(f"ZQ{name}")[-1] for name in steps] == [1] * 6
    for agent in ("main", "ZQHELPER", "ZQSCOUT"):
        counts = [model.counts(text, agent)[-1] for text in ("ZQTOP", "ZQSKILL", "ZQRULE", "ZQread")]
        assert counts == [1] * 4, agent


def test_records_come_back_after_compaction(claude, repo):
    repo.write({"CLAUDE.md": "ZQTOP\n", "billing/CLAUDE.md": "ZQNESTED\n"})
    pathrule(repo.root, "import")
    read = claude.read("billing/pay.py")
    assert claude.session(read).first_seen("ZQCENTS") == 1
    claude.session("<summary>We looked around.</summary>", prompt="/compact", flags=["--continue"])
    model = claude.session(read, flags=["--continue"])
    assert model.first_seen("We looked around") == 0
    assert (model.counts("ZQROOT"), model.counts("ZQCENTS")) == ([1, 1], [0, 1])
    assert (model.counts("ZQTOP"), model.counts("ZQNESTED")) == ([1, 1], [0, 1])
