"""The real records of the relevance benchmark: public instruction files, as our importer splits them.

Their text belongs to their authors and is read from checkouts. Only our tasks are kept here.
"""

import subprocess

from pathrule.importers.instructions.harvest import read_instructions
from pathrule.importers.instructions.tree import Tree
from pathrule.records.names import Ids

COMMITS = {
    "maybe-finance/maybe": "77b5469832758d1cbee1a940f3012a1ae1c74cd3",
    "elie222/inbox-zero": "4f70dcefc55c65f2664ec27a19e118003138fb5f",
    "TracecatHQ/tracecat": "4209a655bc1da1a36d75ea29edfea69daffbdd23",
    "cloudflare/workers-sdk": "f8308360283f97d33e188aee2e19c1ef9c09524a",
    "github/github-mcp-server": "64a49f34d076b6f5917dae1424521d43c7bcae84",
}


def real_records(checkouts):
    """The memories and rules of all the repositories, by the ids that they get in one store."""
    ids, records = Ids([]), {}
    for repository, commit in COMMITS.items():
        root = checkouts / repository.split("/")[1]
        head = subprocess.run(["git", "-C", root, "rev-parse", "HEAD"], capture_output=True, text=True)
        if head.stdout.strip() != commit:
            raise SystemExit(f"{root} must be a checkout of github.com/{repository} at {commit}")
        for record in (draft.record for draft in read_instructions(Tree.of(root)).drafts):
            if record.type != "skill":
                records[ids.for_title(record.id, record.type)] = record
    return records
