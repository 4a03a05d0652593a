"""Words that tell what kind of question it is."""

import re

from koreapas.values.amounts import amount_in_words

CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "who": r"누구|누가|누굴|사람|\bwho",
        "when": r"언제|몇 ?(년|월|시(?![간즌]))|며칠|(해|날|때|날짜|년도|연도)[는은가를]|\bwhen",
        "where": r"어디|어느 곳|곳[은이을]|\bwhere",
        "how_many": r"몇|얼마|\bhow (many|much)",
        "what": r"무엇|뭐|뭔|무슨|뭘|어떤|어느|\b(what|which)",
        "most": r"가장|제일|번째로|최[고대다소저단장상악]|\b(most|least|top|\w{2,}est)\b",
        "early": r"처음|첫|최초|초대|먼저|데뷔|오래된|이른|일찍|빠[른르]|빨리|장[남녀]|맏|\b(first|earliest|oldest)",
        "late": r"마지막|최근|최신|나중|늦|최종|최후|막내|꼴[찌등]|\b(last|latest|newest)",
        "high": r"많|높|[큰긴]|크[게고]|길[게고었]|넓|무거|비[싼싸]|좋|잘|최[고대다장상]|\b(most|highest|largest)",
        "low": r"적[은게었]|낮|작[은게았]|짧|좁|가벼|[ 장일]싼|저렴|나[쁜빴]|못|최[소저단악]|\b(least|lowest|smallest)",
        "next": r"다음|직후|뒤[에를]|후임|\b(next|after)",
        "previous": r"이전|직전|바로 (전|앞)|앞[에의]|전임|\b(previous|before)",
    }.items()
}

_NTH = re.compile(r"(\d\d?|[가-힣]{1,2}) ?번째로")


def asks_for_an_end(question: str) -> bool:
    return any(CUES[name].search(question) for name in ("most", "early", "late"))


def place_from_the_end(question: str) -> int:
    """2 for 두 번째로 높은, and otherwise 1."""
    found = _NTH.search(question)
    return max(1, int(found[1] if found[1].isdecimal() else amount_in_words(f"{found[1]}째") or 1)) if found else 1
