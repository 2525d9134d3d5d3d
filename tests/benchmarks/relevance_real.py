"""The real records of the relevance benchmark: public instruction files, as our importer splits them.

Their text belongs to their authors and is read from checkouts. Only our tasks are kept here.
"""

import subprocess

from pathrule.importing.instructions.collecting import read_instructions
from pathrule.importing.instructions.naming import longer_name
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.records.names import Ids, slug


def real_records(checkouts, commits):
    """The memories and rules of all the repositories, by the ids that they get in one store."""
    ids, records = Ids([]), {}
    for repository, commit in commits.items():
        root = checkouts / repository.split("/")[1]
        head = subprocess.run(["git", "-C", root, "rev-parse", "HEAD"], capture_output=True, text=True)
        if head.stdout.strip() != commit:
            raise SystemExit(f"{root} must be a checkout of github.com/{repository} at {commit}")
        for record in (draft.record for draft in read_instructions(RepoFiles.of(root)).drafts):
            if record.type != "skill":
                name = longer_name(record.id, record.body) if slug(record.id) in ids else record.id
                records[ids.for_title(name, record.type)] = record
    return records
