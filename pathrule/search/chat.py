"""Tells chat from work where a word could belong to either, as in "oops, wrong window".

A missed record costs more than a needless title, so all three must hold: the text is personal, it asks
for nothing, and no record shares more with it than one word of ordinary life.
"""

from __future__ import annotations

from pathrule.search.vocabulary import is_form_of, word_set

_PERSONAL = word_set("""
    afternoon ah alright apologies appreciate awesome brb bye cheers cool evening glad good great haha hello
    here hey hi hmm honestly i lol lovely me morning my myself nah nice nope oh ok okay oops ouch our perfect
    phew sigh sorry thank thanks today tomorrow tonight ugh us we weekend well whoa whoops wow yay yeah yep
    yes yesterday you your yours yourself
""")
_OF_WORK = word_set("""
    add broken bug build change check convert crash create debug delete deploy display error explain fail
    find fix handle how implement improve investigate missing move refactor remove rename render replace
    return send set should show store support test update use want where which why write
""")
_ORDINARY = word_set("""
    accept act advice age air angry apart apply argue arrive attention aware baby bag ball bar bear beat
    beautiful bed bet bike birthday black blame blank blow blue board boat body book bored boss bother
    bottom box brain breath bright brother burn bus busy buy calm car cat catch chair chance chat child
    choice choose city clean clever clock close coffee cold colleague company confuse conversation cook
    corner count cover crazy credit cross cry cup cut dark dead deadline deal decide deep delay deliver
    deserve desk die dinner direction discuss distract doctor dog door double draw dream drink drive drop
    dry due early eat edge effort empty energy enjoy enter excuse experience eye face fact faith fall family
    fan fault feedback feet fight figure fill final finger fire fit flight floor flow fly food force forward
    free fresh friday friend front fun funny future game gold grab green ground group grow habit hair harsh
    hate head heart heat heavy hero high hit holiday home honest hot house hungry hurry hurt ignore impress
    interest interrupt join joke judge jump keyboard kick kid kill kitchen land laptop large laugh lazy lead
    learn legend lesson level lie life lift light line listen live lose lost loud low luck magic manager
    mark master meet meeting mention mess message middle monday month mood mouse music nail name near neat
    noise notice number objection offer office open opinion owe pace pain paper party pass past timeout
    patient pause peace phone picture piece play pleasure point power prefer preference press pressure
    progress promise quiet rain reach read relax repeat reply respect review ride ring rock roll room rough
    round rude rush sad safe save school screen sec seat shape share sharp shoot shot shut sick sign silly
    single sit sleep slip slow smart smooth snow solid sore space speak speed spend spot stand standup star
    step stick story straight strange stress strike strong stuck summarize summary sun super surprise sweet
    switch tab taste tea teach team term thumb tired ton tone top tough track traffic train treat trick trip
    trouble true trust typo vacation view voice wake walk wall warm waste watch water weather weird welcome
    white wife wild win window wish word world worse worst worth wrap young zone
""")


def is_chat(words: list[str]) -> bool:
    lowered = [word.lower() for word in words]
    return not _PERSONAL.isdisjoint(lowered) and not any(is_form_of(word, _OF_WORK) for word in lowered)


def is_ordinary(word: str) -> bool:
    return is_form_of(word.lower(), _ORDINARY)
