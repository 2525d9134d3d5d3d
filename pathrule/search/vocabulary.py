"""What is known about words before any record is read. All are lower case and without accents."""

from __future__ import annotations


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _word_set("""
    about after again against all also am an and any are aren as at be because been before being between
    both but by can cannot could couldn did didn do does doesn doing don during each either else for from
    had has hasn have haven having he her here him his how if in into is isn it its itself just ll may me
    might more most much must my neither no nor not of on onto or other our ours re shall she should
    shouldn so some such than that the their them then there these they this those though through to too
    until upon us ve very via was wasn we were weren what when where whether which while who whom whose
    why will with within without won would wouldn yet you your yours
""")
"""Never indexed."""

PARTICLES = _word_set("back down in off on out over up")
COMPLIMENTS = _word_set("excellent fair good great happy nice")
COMPLIMENTED = _word_set("catch friday holidays job monday point progress weekend")
"""Everyday words only after a compliment, as in "great job"."""

_EVERYDAY = _word_set("""
    able above accidentally actual add afternoon ago agree ahead allow almost alone along already alright
    always amazing another answer anybody anyone anything anyway appear approach area around ask away
    awesome back bad basic begin behind believe below best better big bit break brief brilliant bring broke
    broken bye call came care careful carry case certain change check cheers clear code come complete
    concise consider continue cool correct couple course create current day definitely describe detail
    different dig done doubt down earlier easy eight end enough entire even evening ever every everybody
    everyone everything exact example excellent exist expect explain fair far fast feel few file find fine
    finish first five fix follow forget forgot found four full further gave get getting give given glad go
    gone gonna good got great guess guy haha half hand handle hang happen happy hard hear hello help hey hi
    hmm hold hope hour however huh idea implement important include inside instead issue keep kind knew know
    last late later least leave left less let lgtm like little lol long look lot love lunch made main make
    many matter maybe mean meant mind mine minute miss mistake moment morning move myself nah need never new
    next nice night nine nobody none nope normal note nothing now off often oh ok okay old once one only
    oops option otherwise out outside over own part people perfect perhaps person pick place plan please pls
    plz possible pretty previous probably problem proceed proper put question quick quite rather ready real
    reason recent remember rest right run running said same saw say second see seem seen sense set seven
    several short show side similar simple simply since six skip small somebody somehow someone something
    sometimes somewhere soon sorry sort sound specific start stay step still stop stuff suggest suppose sure
    take talk tell ten thank thing think third thought three thx time tiny today together told tomorrow
    tonight took total touch tried try turn two ty under understand undo unless up update use usual wait
    want way week welcome well went whatever whenever whole wonder work worries worry wow write wrong yay
    yeah year yep yes yesterday yourself yup
""")
_EVERYDAY_ELSEWHERE = _word_set(
    # Spanish
    "adelante ahora algo aqui asi bien buenas bueno buenos claro como con continua cuando de del dias el "
    "en es esa ese eso esta este esto favor funciona gracias hacer hay hola la las listo lo los mas "
    "muchas muy otra para pero perfecto por puedes que se si sigue sin su todavia todo un una vale vez ya "
    # French
    "accord alors au aussi avec beaucoup bon bonjour ca ce cette dans des du encore est et faire fait il "
    "je le les maintenant mais marche merci ne non nous oui ou parfait pas peux plait plus pour qui salut "
    "sont sur tout tres tu une vas vous "
    # German
    "aber alles auch auf aus bei bitte danke dank das dem den der die doch ein eine einen einmal fur geht "
    "genau gut hallo heute ich im ist ja jetzt kannst mach mal mit nein nicht noch oder passt schon sehr "
    "sie sieht sind und versuchen vielen von war weiter wie wir zu "
    # Portuguese
    "agora ao bem bom certo com continuar da dos ela em ficou isso mais muito na nao obrigada obrigado "
    "ola otimo pode sim tudo um uma voce "
    # Italian
    "anche avanti bene che ciao della di fatto gli grazie mille per perfetto procedi pure questo sono va "
    "vai "
    # Dutch
    "bedankt dat door een ga goed het maar niet prima van verder voor wel "
    # Turkish
    "bir bu cok devam ederim evet hayir icin iyi lutfen merhaba tamam tesekkur tesekkurler "
    # Polish
    "czesc dalej dobrze dziala dzieki dziekuje nie prosze sie tak "
    # Russian
    "бы был вот все вы да даваи дальше дела делаи для добрыи если есть еще же за из или как когда мне "
    "можно мы на надо не нет но ну нужно ок он от отлично очень по пожалуиста понятно попробуи привет "
    "продолжаи работает раз сделаи спасибо так теперь то только ты уже хорошо что это "
    # Ukrainian
    "будь добре дякую ласка привіт продовжуи "
    # Chinese
    "好 好的 是 是的 对 不 行 谢谢 謝謝 继续 繼續 请继 可以 以了 你好 您好 再试 试一 一次 一下 一个 "
    "我们 这个 那个 什么 怎么 如何 没有 没问 问题 帮我 需要 不是 不要 不错 很好 明白 知道 现在 开始 "
    "完成 辛苦 "
    # Japanese
    "お願 願い 続け 了解 大丈 丈夫 下さ "
    # Korean
    "네 아니 니요 계속 속해 해주 주세 세요 감사 사합 합니 니다 습니 입니 좋아 아요 안녕 녕하 하세 고마 "
    "마워 다시 "
)

_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""))
_LAST_LETTERS = frozenset(ending[-1] for ending, _ in _ENDINGS)
_NOT_INFLECTIONS = _word_set("coupling hourly news nightly seed setting settings weekly")


def is_everyday(word: str) -> bool:
    """Whether a word turns up in talk about anything, and so says little about a subject."""
    if word in _EVERYDAY or word in _EVERYDAY_ELSEWHERE:
        return True
    if not word.isascii():
        return all("ぁ" <= letter <= "ゟ" for letter in word)  # Hiragana alone is grammar.
    if word.isdigit():
        return len(word) < 3
    if word[-1] not in _LAST_LETTERS or word in _NOT_INFLECTIONS:
        return False
    return any(
        word.endswith(ending) and word[: -len(ending)] + restored in _EVERYDAY
        for ending, restored in _ENDINGS
    )
