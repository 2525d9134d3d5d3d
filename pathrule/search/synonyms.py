"""Words that programmers use for the same thing. A record that has one is indexed, more weakly, by all."""

from __future__ import annotations

from functools import cache

from pathrule.search.stems import stem

_GROUPS = """
    accessibility a11y, admin administrator, analyze analyse, application app, argument arg parameter param,
    async asynchronous, attribute attr, authentication auth login signin, authorization authz permission,
    autocomplete typeahead, bash shell, behavior behaviour, boolean bool, breakpoint responsive,
    bypass skip, cache memoize, cancel abort, cart basket, catalog catalogue, certificate cert, ci pipeline,
    color colour, concurrent parallel, configuration config settings, constant const, crash panic,
    cron periodic schedule, css style, customer buyer shopper, database db, datetime timestamp,
    decision decide, delete remove drop erase, dependency dep library package pkg, deploy release,
    deprecated obsolete legacy, development dev, dictionary dict, directory dir folder,
    discount coupon promo voucher, docker dockerfile, documentation docs, duplicate twice, e2e endtoend,
    email mail, endpoint route, environment env, error exception, flaky intermittent, function func fn,
    identifier id, image picture photo, incident outage, initialize init, integer int,
    internationalization i18n localization l10n translation, inventory stock, javascript js, job task,
    kubernetes k8s kubectl, license licence, lint linter, log logger, logout signout, markdown md,
    maximum max, memory ram, message msg, mfa 2fa twofactor, minimum min, mobile phone, mock stub fake,
    modal dialog popup, money price amount currency, navigation nav, postgres postgresql psql pg,
    pr pullrequest mergerequest, production prod, python py, regex regexp, repository repo, request req,
    response resp, revert rollback undo, sanitize escape, scaffold template boilerplate, secret credential,
    service microservice, signup registration, slow latency performance perf speed faster,
    specification spec, sso saml oidc, stacktrace traceback, string str, synchronous sync, tax vat,
    throttle ratelimit, throw raise, timezone utc tz, transaction txn, typescript ts,
    unique dedupe deduplicate, upgrade bump, url link, utility util helper, variable var, vulnerability cve,
    yaml yml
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
