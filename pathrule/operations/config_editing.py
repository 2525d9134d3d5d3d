"""Changes `.pathrule/config.toml`, and keeps all else that the user has put in it."""

import uuid
from collections.abc import Sequence

import tomlkit

from pathrule.base.errors import UserError
from pathrule.base.places import STORE
from pathrule.clients.documents.toml_document import TomlDocument
from pathrule.clients.file_changes import Changes
from pathrule.records.config import FORMAT, Config, key_as_typed, newer_format, read_config

CONFIG = f"{STORE}/config.toml"


def editable_config(root: str) -> Config:
    config, _ = read_config(root)
    if config.format > FORMAT:
        raise UserError(str(newer_format(root, config)))
    return config


def complete_config(changes: Changes, config: Config) -> None:
    """Make the file if there is none, and give it a workspace id if it has none."""
    document = TomlDocument(CONFIG, changes.text(CONFIG) or _new_config())
    # Personal records are filed under the id, so one that exists is never replaced.
    if not config.workspace_id and "workspace_id" not in document.data:
        document.set(("workspace_id",), uuid.uuid4().hex)
    changes.put(CONFIG, document.text)


def note_install_source(changes: Changes, source: str) -> None:
    """Tell those who lack pathrule where to get it, unless the file does. No program reads this."""
    document = TomlDocument(CONFIG, changes.text(CONFIG) or "")
    if source and "install_from" not in document.data:
        document.set(("install_from",), source)
        changes.put(CONFIG, document.text)


def set_names(changes: Changes, key: str, old: Sequence[str], new: Sequence[str]) -> None:
    """Give `clients` or `companions` a new list, unless it names the same."""
    if set(new) != set(old):
        document = TomlDocument(CONFIG, changes.text(CONFIG) or "")
        document.set((key_as_typed(document.data, key),), list(new))
        changes.put(CONFIG, document.text)


def _new_config() -> str:
    default = Config()
    config = tomlkit.item({"format": FORMAT, "workspace_id": uuid.uuid4().hex, "clients": []})
    config["hold"] = tomlkit.item(default.hold).comment(
        'stop a write once to show unseen rules: "high", "all" or "off"'
    )
    config["budgets"] = tomlkit.item(default.budgets).comment("characters pushed at a time")
    return tomlkit.dumps(config)
