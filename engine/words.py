"""Wording that the screen and the commands share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def leaning(bias: float) -> str:
    """What a bias does to the draw."""
    if bias in (0, 0.5):
        return "even" if bias else "faithful"
    return "sharpened" if bias < 0 else "loosened" if bias < 0.5 else "contrary"
