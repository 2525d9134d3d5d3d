"""Takes docs/ui.png, of the sample store. Usage: python -m tests.web.screenshot"""

import os
import tempfile
from pathlib import Path

from pathrule.enforcing.run import enforce
from tests.support.records import PERSON, workspace_of
from tests.support.repo import Repo
from tests.web import shop
from tests.web.site import chromium, served

INSTRUCTIONS = """\
Never run `terraform apply`.

Always run `make test` before committing.

Every new endpoint must have a rate limit.

Never log a customer's address.
"""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({name: "" for name in os.environ if name.startswith("XDG_")}, HOME=scratch)
        repo = Repo.make(Path(scratch).resolve() / "shop")
        repo.git("config", "user.name", "Test")
        repo.git("config", "user.email", "test@example.invalid")
        shop.stock(repo)
        repo.write({"AGENTS.md": INSTRUCTIONS})
        enforce(workspace_of(repo))
        with served(repo.root, actor=PERSON) as site, chromium() as browser:
            page = browser.new_page(viewport={"width": 1200, "height": 890})
            page.goto(site.access.link)
            page.goto(f"{site.base}rules")
            page.screenshot(path=Path(__file__).parents[2] / "docs/ui.png")


if __name__ == "__main__":
    main()
