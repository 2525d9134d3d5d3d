"""Words that programmers use for the same thing. A record that has one is indexed, more weakly, by all."""

from __future__ import annotations

from functools import cache

from pathrule.runtime.ranking.stems import stem

_GROUPS = """
    accessibility a11y, admin administrator, application app, argument arg parameter param, async asynchronous,
    attribute attr, authentication auth login signin, authorization authz permission, certificate cert,
    configuration config settings, continuous ci pipeline, database db, dependency dep library package,
    development dev, directory dir folder, documentation docs, environment env, internationalization i18n
    localization l10n translation, javascript js, kubernetes k8s kubectl, markdown md, postgres postgresql psql pg,
    pr pullrequest, production prod, python py, regex regexp, repository repo, typescript ts, utility util helper,
    variable var, yaml yml, mfa 2fa, e2e endtoend, logout signout, signup registration, email mail,
    delete remove drop erase, error exception, deploy release, revert rollback, mock stub fake,
    endpoint route, job task, image picture photo, modal dialog popup, color colour, license licence,
    catalog catalogue, behavior behaviour, analyze analyse, cancelled canceled, money price amount currency,
    cart basket, customer buyer shopper, discount coupon promo voucher, inventory stock, secret credential,
    slow latency performance perf, memory ram, throttle ratelimit, url link, bash shell, crash panic,
    flaky intermittent, vulnerability cve, upgrade bump, bypass skip, concurrent parallel, cron periodic schedule,
    paginate paging, timezone utc tz, datetime timestamp, mobile phone, css style, lint linter, throw raise,
    duplicate twice, incident outage, log logger, stacktrace traceback, tax vat
"""


@cache
def synonyms() -> dict[str, list[str]]:
    """For each term, the others of its group."""
    groups = [[stem(word) for word in group.split()] for group in _GROUPS.split(",")]
    return {term: [other for other in group if other != term] for group in groups for term in group}
