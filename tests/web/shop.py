"""A small, believable store, for the tests and the screenshot."""

from tests.support.records import CONFIG

FILES = (
    "api/schema.yaml",
    "db/migrations/001_orders.sql",
    "services/billing/refunds.py",
    "services/billing/webhooks/receive.py",
    "services/search/index.py",
    "web/src/checkout/Cart.tsx",
    "web/src/generated/api.ts",
)

RULES = {
    "no-force-push": {
        "title": "Shared history is never rewritten",
        "body": "Push a new commit instead.",
        "enforcement": "strict",
        "checks": [{"forbid_command": "git push --force|-f"}],
    },
    "generated-code": {
        "title": "Generated code is never edited by hand",
        "body": "Change `api/schema.yaml`, then run `make generate`.",
        "paths": ["web/src/generated"],
        "priority": "high",
        "enforcement": "strict",
        "checks": [{"protect": ["create", "modify", "delete"], "unless_command": "make generate"}],
        "examples": {
            "breaks": [{"command": "sed -i s/a/b/ web/src/generated/api.ts"}],
            "keeps": [{"command": "make generate"}],
        },
        "tags": ["codegen"],
        "links": {"depends_on": ["schema-first"]},
    },
    "applied-migrations": {
        "title": "A committed migration stays as it is",
        "body": "Production has run it already. Add a new migration that corrects it.",
        "paths": ["db/migrations"],
        "enforcement": "ask",
        "checks": [{"protect": ["modify", "delete"], "committed_only": True}],
    },
    "no-floats": {
        "title": "Money is never a float",
        "body": "Use Money.from_cents(). A float loses cents once refunds are split.",
        "paths": ["services/billing"],
        "priority": "high",
        "enforcement": "strict",
        "checks": [{"forbid_text": r"\bfloat\("}],
    },
    "use-pnpm": {
        "title": "Packages are installed with pnpm",
        "body": "A second lock file breaks the build cache.",
        "paths": ["web"],
        "checks": [{"forbid_command": "npm install"}],
    },
}

MEMORIES = {
    "schema-first": ("api", "The schema is the source of every client", "See [[generated-code]]."),
    "idempotent-refunds": (
        "services/billing",
        "Refunds need an idempotency key",
        "The provider retries on a timeout. Without the key, the customer is refunded twice.",
    ),
    "webhook-order": (
        "services/billing/webhooks",
        "Webhooks arrive out of order",
        "Compare the event's sequence number with the stored one before changing an invoice.",
    ),
    "webhook-signature": (
        "services/billing/webhooks",
        "The signature covers the raw body",
        "Verify it before parsing: serialising the JSON again changes the bytes.",
    ),
    "index-lag": ("services/search", "The index lags by up to a minute", "Read a new product by its id."),
    "cart-totals": ("web/src/checkout", "The server works out cart totals", "Tax depends on the address."),
    "concurrent-indexes": ("db/migrations", "Indexes are built concurrently", "Else orders are locked."),
}

SKILLS = {
    "replay-a-webhook": ("services/billing/webhooks", "Replay a failed webhook against a local server."),
    "add-a-migration": ("db", "Write, test and roll out a schema change."),
}


def stock(repo):
    """A healthy store: `pathrule review` finds nothing in it."""
    repo.write({**CONFIG, **dict.fromkeys(FILES, "\n")})
    for name, fields in RULES.items():
        repo.record("rule", name, **fields)
    for name, (path, title, body) in MEMORIES.items():
        repo.record("memory", name, body, title=title, paths=[path])
    for name, (path, description) in SKILLS.items():
        repo.record("skill", name, f"1. {description}", description=description, metadata={"paths": path})
    repo.commit("Write down what agents should know")


def work(claude):
    """A session with deliveries and two denials."""
    claude.start()
    claude.prompt("Why was a customer refunded twice after a timeout?")
    claude.read("services/billing/webhooks/receive.py")
    claude.write("web/src/generated/api.ts")
    claude.subagent("explore").read("db/migrations/001_orders.sql")
    claude.plan("git push -f origin main")


def neglect(repo):
    """Leaves a draft, an expired record, a broken link and a conflict for review."""
    draft = {"title": "Invoices are numbered without gaps", "paths": ["services/billing"], "status": "draft"}
    repo.record("memory", "invoice-numbers", "Auditors ask about every missing number.", **draft)
    expired = {"title": "Search runs on the old cluster", "paths": ["services/search"]}
    repo.record("memory", "old-cluster", "Until the move is done.", stale_after="2020-01-01", **expired)
    repo.record("memory", "coupons", "See [[discounts]].", title="Coupons apply before tax", paths=["web"])
    path, title, _ = MEMORIES["index-lag"]
    repo.record("memory", "index-lag-2", "Wait for the nightly rebuild.", title=title, paths=[path])
