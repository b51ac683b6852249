"""Most of our glyphs are of ambiguous width: a terminal set up for East Asian text doubles them."""

from functools import lru_cache
from unicodedata import east_asian_width

from rich.cells import cell_len

QUESTION = "\x1b[2H○\x1b[6n\x1b[2K"  # draws one, asks where the cursor is, and wipes the line
ANSWER_IF_WIDE = 2, 1
LOOK_ALIKES = dict(
    zip(
        "¤¹²³·×•…←↑→↓∶∷≡⊂⊃■▲△▶▼▽◆◇○●◢◤★☆♪─━│┃▏▁▂▃▄▅▆▇█",
        "c123.xo~<^>v:%E()#Aa>Vv$sO@JF*'&-=|||_.,-=+*#",
        strict=True,
    )
)


@lru_cache(1024)
def narrowed(text: str) -> str:
    """Letters stay as they are: a name is better shifted than unreadable."""
    return "".join(
        LOOK_ALIKES.get(glyph, "+")
        if east_asian_width(glyph) == "A" and not glyph.isalpha() and cell_len(glyph) == 1
        else glyph
        for glyph in text
    )
