"""Takes docs/ui.png, of the sample store. Usage: python -m tests.web.screenshot"""

import os
import tempfile
from pathlib import Path

from tests.support.repo import Repo
from tests.web import shop
from tests.web.site import chromium, served


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({name: "" for name in os.environ if name.startswith("XDG_")}, HOME=scratch)
        repo = Repo.make(Path(scratch).resolve() / "shop")
        repo.git("config", "user.name", "Test")
        repo.git("config", "user.email", "test@example.invalid")
        shop.stock(repo)
        with served(repo.root) as site, chromium() as browser:
            page = browser.new_page(viewport={"width": 1200, "height": 795})
            page.goto(site.access.link)
            page.goto(f"{site.base}?path=services/billing/webhooks/receive.py")
            page.screenshot(path=Path(__file__).parents[2] / "docs/ui.png")


if __name__ == "__main__":
    main()
