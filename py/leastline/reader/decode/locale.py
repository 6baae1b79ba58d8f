"""The user's locale, which predicts the conventions of files written on their device."""

import os
import re

# Languages that write twelve thousand as 12.000, and the regions in which they do not.
_POINT_GROUPING_LANGUAGES = "bs ca da de el es hr id is it mk nl pt ro sl sr tr vi"
_EXCEPTED_REGIONS = "ch li mx us pr do gt hn ni pa pe sv 419"


def parse_language_tag(language: str) -> list[str]:
    """Return the lowercase subtags of `language`, such as ja-JP or ja_JP.UTF-8.

    An empty `language` stands for the process's locale. That is read from the environment, because it
    need not be installed; Python then sets LC_CTYPE to a locale without a language, which is ignored.
    """
    lc_all, lc_ctype, lang = (os.environ.get(name, "") for name in ("LC_ALL", "LC_CTYPE", "LANG"))
    language = language or lc_all or (lc_ctype if "_" in lc_ctype else lang)
    return re.split(r"[-_.@]", language.lower().replace("@latin", "-latn")) if language else []


def uses_point_grouping(language: str) -> bool:
    """Return whether `language` uses a point as its thousands separator."""
    primary, *subtags = parse_language_tag(language) or [""]
    return primary in _POINT_GROUPING_LANGUAGES.split() and set(subtags).isdisjoint(_EXCEPTED_REGIONS.split())
