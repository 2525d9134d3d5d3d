"""Tells where this installation came from, so that teammates can install the same."""

import json
import os
import re
from importlib.metadata import PackageNotFoundError, distribution
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pathrule.base.git import GitError, git

_SCP_LIKE = re.compile(r"^([\w.-]+@[\w.-]+):/?")
_REMOTE = re.compile(r"(?P<scheme>https|ssh)://(?:(?P<login>[^/]*)@)?(?P<place>[\w.-]+(?::\d+)?/[\w./~-]+)")


def install_source() -> str:
    """Return the git URL to give to pipx, or "" if none is known.

    Installers record the URL or the clone in `direct_url.json`. A clone's URL is its `origin`.
    """
    try:
        record = json.loads(distribution("pathrule").read_text("direct_url.json") or "{}")
        if "vcs_info" in record:
            return shareable(record["url"])
        clone = url2pathname(urlsplit(record["url"]).path)
        if os.path.exists(os.path.join(clone, ".git")):
            return shareable(git(clone, "config", "remote.origin.url").decode().strip())
    except (PackageNotFoundError, GitError, KeyError, ValueError):
        pass
    return ""


def shareable(remote: str) -> str:
    """Return a remote as pip spells it, without anyone's login. "" for one that is not on a server."""
    if not (found := _REMOTE.fullmatch(_SCP_LIKE.sub(r"ssh://\1/", remote))):
        return ""
    everyones = "git@" if (found["scheme"], found["login"]) == ("ssh", "git") else ""
    return f"git+{found['scheme']}://{everyones}{found['place']}"
