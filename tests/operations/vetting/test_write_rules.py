import pytest

from pathrule.base.errors import UserError
from pathrule.operations.writing import remove_record
from pathrule.records.credentials import credentials_in
from tests.support.records import AGENT, add, change, workspace_of
from tests.support.repo import PROTECT

# Made up, and joined here so that no scanner takes this file for a leak.
RANDOM = "q7Lw2Zr9Xc4Vb8Nm" + "3Kd6Hs1Gt5Fy0Pj2Ue7A"
TOKEN = f"ghp_{RANDOM}"

LIFTS = {
    "remove": lambda workspace: remove_record(workspace, "frozen"),
    "deprecate": lambda workspace: change(workspace, "frozen", status="deprecated"),
    "narrow": lambda workspace: change(workspace, "frozen", paths=["api/v1"]),
    "soften": lambda workspace: change(workspace, "frozen", enforcement="advisory"),
    "unshare": lambda workspace: change(workspace, "frozen", layer="personal"),
    "supersede": lambda workspace: add(workspace, "Thawed", supersedes=["Frozen"]),
}


@pytest.mark.parametrize("lift", LIFTS.values(), ids=LIFTS)
def test_only_a_person_may_lift_a_strict_rule(repo, lift):
    file = repo.record("rule", "frozen", paths=["api"], **PROTECT)
    before = file.read_bytes()
    with pytest.raises(UserError, match="only a person"):
        lift(workspace_of(repo, AGENT))
    assert file.read_bytes() == before and len(workspace_of(repo).store.files()) == 1
    assert lift(workspace_of(repo)).changed


def test_an_agent_may_clarify_and_widen_a_rule_but_not_shadow_it(repo):
    repo.record("rule", "frozen", paths=["api/v1"], **PROTECT)
    workspace = workspace_of(repo, AGENT)
    assert change(workspace, "frozen", append="Clearer.", paths=["api"]).paths == ["api"]
    with pytest.raises(UserError, match="exists"):
        add(workspace, "Mine", "rule", id="FROZEN", layer="personal")


def test_a_personal_record_cannot_supersede_the_teams(repo):
    repo.record("rule", "soft")
    with pytest.raises(UserError, match="the team's"):
        add(workspace_of(repo), "Mine", layer="personal", supersedes=["soft"])


@pytest.mark.parametrize(
    ("title", "body", "path"),
    [("retry  POLICY", "Other.", "api/v1"), ("Other", "three\ntries", "."), ("Retry policy", "", "*.py")],
)
def test_a_duplicate_in_an_overlapping_scope_is_refused(repo, title, body, path):
    workspace = workspace_of(repo)
    add(workspace, "Retry policy", body="Three tries.", paths=["api"])
    with pytest.raises(UserError, match=r"retry-policy .* has the same"):
        add(workspace, title, body=body, paths=[path])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("api", "api-old"),
        ("*.ts", "*.py"),
        ("a/*.ts", "b"),
        ("a/*/tests", "a/*/src"),
        ("a/x-*", "a/y-*"),
        ("*.test.ts", "*.spec.ts"),
    ],
)
def test_one_title_may_serve_separate_scopes_until_they_meet(repo, first, second):
    workspace = workspace_of(repo)
    add(workspace, "Style", paths=[first])
    assert add(workspace, "Style", paths=[second]).id == "style-2"
    with pytest.raises(UserError, match="has the same"):
        change(workspace, "style-2", paths=["."])


def test_a_near_match_is_written_with_a_hint(repo):
    workspace = workspace_of(repo)
    add(workspace, "Retry policy", body="Calls to the bank are tried three times, with backoff.")
    (hint,) = add(
        workspace, "Retry rules", body="Calls to the bank are tried three times with a backoff."
    ).hints
    assert "retry-policy" in hint
    assert not add(workspace, "Cents", body="Calls to the bank use whole cents.").hints


@pytest.mark.parametrize(
    "text",
    [
        TOKEN,
        f"AKIA{RANDOM[:16].upper()}",
        f"sk-proj-{RANDOM}",
        f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM * 2}",
        f"postgres://app:{RANDOM[:12]}@db.example.invalid/app",
        "postgres://admin:" + "hunter2@host",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "a" * 36,
        f"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,AB12\n\n{RANDOM}",
        f"-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: GnuPG v2\n\n{RANDOM}",
        f"-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAAB{RANDOM}",
        f"> -----BEGIN EC PRIVATE KEY-----\n> {RANDOM}",
        f'"key": "-----BEGIN PRIVATE KEY-----\\r\\n{RANDOM}"',
        f'DB_PASSWORD="{RANDOM[:14]}"',
        f"The API key is {RANDOM}.",
        f"Authorization: Bearer {RANDOM}",
    ],
)
def test_what_looks_like_a_credential(text):
    assert list(credentials_in(text))


@pytest.mark.parametrize(
    "text",
    [
        "ghp_xxx, ghp_<token>, ${GITHUB_TOKEN} or glpat-" + "put-your-own-token-here",
        "-----BEGIN RSA PRIVATE KEY-----\n<your key>\n-----END RSA PRIVATE KEY-----",
        "a://user:password@h a://u:<token>@h a://u:xxx@h a://u:***@h a://u:$PW@h a://u:DB_PASS@h",
        "a://u:%s@h a://app:hunter2@localhost https://h:8080?to=a@b docker://node:20.1@sha256:ab",
        "Never commit -----BEGIN RSA PRIVATE KEY----- blocks.",
        "postgres://postgres:postgres@db/app and redis://:${PASSWORD}@cache",
        "password: os.environ['DB_PASSWORD']",
        "The token is base64-encoded. secret: prod/db/password-v2",
        "System.Web, Version=4.0.0.0, PublicKeyToken=b03f5f7f11d50a3a",
        "token = get_oauth2_token(user)",
        "See task-queue-workers-restart-policy-for-production",
        "npm_config_registry_for_the_internal_mirror.",
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
    ],
)
def test_what_does_not(text):
    assert not list(credentials_in(text))


def test_a_credential_is_refused_without_being_repeated_except_in_examples(repo):
    workspace = workspace_of(repo)
    for fields in ({"body": f"Use\n{TOKEN}"}, {"description": TOKEN}, {"files": {"a.sh": TOKEN}}):
        with pytest.raises(UserError, match="GitHub token") as caught:
            add(workspace, "Deploy", "skill", **fields)
        assert RANDOM not in str(caught.value)
    examples = {"breaks": [{"path": "a", "text": TOKEN}]}
    assert add(workspace, "No tokens", "rule", checks=[{"forbid_text": "ghp_"}], examples=examples).changed


def test_a_credential_written_by_hand_does_not_block_edits_but_blocks_sharing(repo):
    repo.record("memory", "m", TOKEN)
    assert change(workspace_of(repo), "m", priority="high").changed
    with pytest.raises(UserError, match="GitHub token"):
        change(workspace_of(repo), "m", layer="global")


def test_a_plain_name_that_also_exists_deeper_gets_a_warning(repo):
    repo.write(
        {".gitignore": ".env\nnode_modules\n", "web/.env": "", "web/a.ts": "", "node_modules/gen/a": ""}
    )
    workspace = workspace_of(repo)
    (hint,) = add(workspace, "Secrets", "rule", paths=[".env", "gen"], **PROTECT).hints
    assert "web/.env" in hint and "**/.env" in hint
    assert not change(workspace, "secrets", paths=["**/.env"]).hints


def test_records_without_bodies_are_no_duplicates_until_they_share_a_title(repo):
    workspace = workspace_of(repo)
    for title in ("Use tabs", "Use cents"):
        add(workspace, title)
    with pytest.raises(UserError, match=r"use-tabs .* same title"):
        change(workspace, "use-cents", title="Use tabs")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The", "the"),
        ("?!", "?!"),
        ("useState", "USESTATE"),
        ("maxRetries_count", "maxretries_count"),
        ("Straße", "STRASSE"),
        ("金額は整数", "金額は整数"),
        (" ".join(f"word{n}" for n in range(20)),) * 2,
    ],
)
@pytest.mark.parametrize("status", ["stable", "draft"])
def test_a_duplicate_is_found_whatever_its_words(repo, first, second, status):
    repo.record("memory", "a", "Apples.", title=first, status=status)
    repo.record("memory", "b", first, title="Bananas", status=status)
    with pytest.raises(UserError, match=r"memory a .* same title"):
        add(workspace_of(repo), second, body="Cherries.")
    with pytest.raises(UserError, match=r"memory b .* same body"):
        add(workspace_of(repo), "Dates", body=second)
