from tests.live.claude.model import call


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


def test_records_come_back_after_compaction(claude):
    read = claude.read("billing/pay.py")
    assert claude.session(read).first_seen("ZQCENTS") == 1
    claude.session("<summary>We looked around.</summary>", prompt="/compact", flags=["--continue"])
    model = claude.session(read, flags=["--continue"])
    assert model.first_seen("We looked around") == 0
    assert (model.counts("ZQROOT"), model.counts("ZQCENTS")) == ([1, 1], [0, 1])
