"""Line wrapping from estimated character widths, without font metrics."""


def _estimate_character_width(character: str) -> float:
    """Return the width in ems, overestimated so that text also fits in a wide font."""
    if character >= "\u2e80" or character in "mwMW@%ЖШЩЮФМжшщюф…—":
        return 1.02  # East Asian scripts and emoji are square
    if character in " .,:;'!|ijl()[]/-ftr":
        return 0.39
    return 0.76 if character.isupper() else 0.64


def estimate_text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(map(_estimate_character_width, text)) * size * (1.12 if bold else 1)


def wrap_text(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Return `text` as lines of at most `width` pixels. A word that is longer than a line is split."""
    lines: list[str] = []
    for word in text.split():
        if lines and estimate_text_width(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for character in word:
            if lines[-1] and estimate_text_width(lines[-1] + character, size, bold) > width:
                lines.append("")
            lines[-1] += character
    return lines
