"""What is known about words before any record is read. All are lower case and without accents."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words("""
    about after again against all also am an and any are aren as at be because been before being between
    both but by can cannot could couldn did didn do does doesn doing don during each either else for from
    had has hasn have haven having he her here him his how if in into is isn it its itself just ll may me
    might more most much must my neither no nor not of on onto or other our ours re shall she should
    shouldn so some such than that the their them then there these they this those though through to too
    until upon us ve very via was wasn we were weren what when where whether which while who whom whose
    why will with within without won would wouldn yet you your yours
""")
"""Never indexed."""

EVERYDAY_WORDS = _words("""
    ok okay yes go ahead thanks thank please continue good great looks sounds now add fix change make use
    new need want get file code work done sure hello hi
""")
"""Indexed, but they say little about a subject."""
