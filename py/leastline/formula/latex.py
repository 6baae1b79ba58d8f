"""Escape text for LaTeX, so that it runs no command and pdfLaTeX compiles it without packages."""

import unicodedata

_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma varsigma "
    "tau upsilon varphi chi psi omega epsilon vartheta phi Gamma Delta Theta Lambda Xi Pi Sigma Upsilon "
    "Phi Psi Omega"
)
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρσςτυφχψωϵϑϕΓΔΘΛΞΠΣΥΦΨΩ",
        _GREEK_NAMES.split(),
        strict=True,
    )
)
_MATH_SYMBOLS = {
    "µ": "mu",
    "∆": "Delta",
    "≈": "approx",
    "±": "pm",
    "×": "times",
    "·": "cdot",
    "⋅": "cdot",
    "≤": "le",
    "≥": "ge",
    "√": "surd",
    "∞": "infty",
    "⟨": "langle",
    "⟩": "rangle",
    "⋮": "vdots",
    "→": "to",
}
_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "₀₁₂₃₄₅₆₇₈₉₊₋"
_ESCAPES = (
    {c: "\\" + c for c in "#$%&_{}"}
    | {c: f"$\\{name}$" for c, name in (_GREEK | _MATH_SYMBOLS).items()}
    | {c: f"${{}}^{{{plain}}}$" for c, plain in zip(_SUPERSCRIPTS, "0123456789+-", strict=True)}
    | {c: f"${{}}_{{{plain}}}$" for c, plain in zip(_SUBSCRIPTS, "0123456789+-", strict=True)}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "°": r"${}^\circ$",
    }
)
# The non-ASCII characters and combining accents that LaTeX's default fonts support.
_SUPPORTED_CHARACTERS = "ßæÆœŒøØłŁı£€¥§©‰–—‘’“”…"
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def _escape_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isspace():
        return " "
    if (character.isascii() and character.isprintable()) or character in _SUPPORTED_CHARACTERS:
        return character
    decomposed = unicodedata.normalize("NFKD", character)
    if decomposed == character:
        return f"[U+{ord(character):04X}]"  # pdfLaTeX has no font for it
    base, accents = decomposed[0], decomposed[1:]
    if base.isascii() and base.isalpha() and accents in _ACCENTS:
        return f"\\{_ACCENTS[accents]}{{{base}}}"
    return "".join(_escape_character(part) for part in decomposed if not unicodedata.combining(part))


def escape_latex(text: str) -> str:
    return "".join(map(_escape_character, unicodedata.normalize("NFC", text)))
