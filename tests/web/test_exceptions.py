from pathrule.operations.exceptions import waive
from pathrule.workspace import Workspace


def test_the_page_shows_a_syntax_rule_and_its_exceptions(repo, client):
    checks = [{"forbid_syntax": {"pattern": "$A < $B"}}, {"max_lines": 9}]
    repo.record("rule", "tidy", enforcement="strict", checks=checks)
    repo.write({"a.py": "x = 1  # pathrule-allow: tidy it is old\n"})
    waive(Workspace.find(repo.root), "tidy", reason="<b>soon</b>")
    record = client.get("record", params={"id": "tidy"}).text
    assert "$A &lt; $B" in record and "max_lines: 9" in record
    review = client.get("review").text
    assert "a.py:1 spares nothing" in review and "&lt;b&gt;soon" in review
