"""Words that programmers use for the same thing. A record that has one is indexed, more weakly, by all."""

from __future__ import annotations

from functools import cache

from pathrule.runtime.ranking.stems import stem

_GROUPS = """
    accessibility a11y, admin administrator, analyze analyse, application app, argument arg parameter param,
    async asynchronous, attribute attr, authentication auth login signin, authorization authz permission,
    bash shell, behavior behaviour, bypass skip, cart basket, catalog catalogue, certificate cert,
    ci pipeline, color colour, concurrent parallel, configuration config settings, crash panic,
    cron periodic schedule, css style, customer buyer shopper, database db, datetime timestamp,
    delete remove drop erase, dependency dep library package, deploy release, development dev,
    directory dir folder, discount coupon promo voucher, documentation docs, duplicate twice, e2e endtoend,
    email mail, endpoint route, environment env, error exception, flaky intermittent, image picture photo,
    incident outage, internationalization i18n localization l10n translation, inventory stock,
    javascript js, job task, kubernetes k8s kubectl, license licence, lint linter, log logger,
    logout signout, markdown md, memory ram, mfa 2fa twofactor, mobile phone, mock stub fake,
    modal dialog popup, money price amount currency, postgres postgresql psql pg,
    pr pullrequest mergerequest, production prod, python py, regex regexp, repository repo, revert rollback,
    secret credential, signup registration, slow latency performance perf, stacktrace traceback, tax vat,
    throttle ratelimit, throw raise, timezone utc tz, typescript ts, upgrade bump, url link,
    utility util helper, variable var, vulnerability cve, yaml yml
"""
_PHRASES = (
    *("back end", "front end", "log in", "log out", "merge request", "pull request", "rate limit"),
    *("roll back", "set up", "sign in", "sign out", "sign up", "stack trace", "time zone"),
)


@cache
def synonyms() -> dict[str, list[str]]:
    """For each term, the others of its group."""
    groups = [[stem(word) for word in group.split()] for group in _GROUPS.split(",")]
    return {term: [other for other in group if other != term] for group in groups for term in group}


def joined_phrases(text: str) -> list[str]:
    """The terms of the phrases in a text that are often written as one word."""
    text = f" {text.lower()} "
    return [
        stem(phrase.replace(" ", ""))
        for phrase in _PHRASES
        if phrase in text and any(f" {phrase}{end}" in text for end in (" ", "s", ".", ","))
    ]
