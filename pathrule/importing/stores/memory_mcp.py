"""memory-mcp's `store.json`: a list of entries, each with a key, its content and tags."""

from __future__ import annotations

from pathrule.importing.stores.origin import ExternalMemory, Found, Origin, Rows, as_text, listed


def read(origin: Origin, rows: Rows) -> Found | None:
    store = rows[0][1]
    if not (isinstance(store, dict) and "version" in store and isinstance(store.get("entries"), list)):
        return None
    if as_text(store["version"]) != "1":
        origin.guess(origin.path, f"its version is {as_text(store['version'])[:20]}, and it was read as 1")
    found: Found = []
    for number, entry in enumerate(store["entries"], 1):
        if not isinstance(entry, dict) or not (key := as_text(entry.get("key"))):
            origin.skip(origin.path, f"entry {number} has no key")
            continue
        extra = {name: value for name, value in entry.items() if name not in ("key", "content", "tags")}
        values = {"tags": list(map(as_text, listed(entry.get("tags"))))}
        body = as_text(entry.get("content"))
        found.append(ExternalMemory(origin.path, key, body, key, names=[key], values=values, extra=extra))
    return found
