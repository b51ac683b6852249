"""Wording that the screen and the commands share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def leaning(bias: float) -> str:
    """What a bias does to the draw."""
    if bias in (0, 0.5):
        return "even" if bias else "faithful"
    return "sharpened" if bias < 0 else "loosened" if bias < 0.5 else "contrary"


def bar_text(share: float, columns: int) -> str:
    """The filled part of a bar, to half a column."""
    whole, half = divmod(round(2 * columns * share), 2)
    return "━" * whole + "╸" * half


def ruler(cells: range, cells_per_beat: int, cells_per_bar: int) -> list[str]:
    """A mark for each cell, counted from 0: the last digit of each beat's number, and dots."""
    places = (divmod(cell % cells_per_bar, cells_per_beat) for cell in cells)
    return ["." if between else str((beat + 1) % 10) for beat, between in places]


def ending(text: str, columns: int) -> str:
    """`text` with its start cut off to fit, since it is the end that tells two paths apart."""
    from rich.cells import cell_len  # late: most commands never load Rich

    if cell_len(text) <= columns:
        return text
    text = text[-columns:]
    while text and cell_len(text) >= columns:
        text = text[1:]
    return f"…{text}"
