"""Our two themes, and the inks that widgets draw with under any theme and any depth of colour."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from ..dsp.voices import VOICES

THEMES = (
    Theme(
        "dark",
        primary="#ffbe3d",
        accent="#ffbe3d",
        foreground="#e6e4de",
        background="#131416",
        surface="#1c1d20",
        panel="#2a2b2f",
        warning="#ffbe3d",
        error="#ff7a70",
        success="#5ad1a5",
        variables={"block-cursor-foreground": "#131416"},
    ),
    Theme(
        "light",
        primary="#a85f00",
        accent="#a85f00",
        foreground="#232428",
        background="#f8f8f7",
        surface="#ededec",
        panel="#dededd",
        warning="#a85f00",
        error="#b3261e",
        success="#0b7a55",
        dark=False,
    ),
)

# On a dark ground, on a light one, and among the terminal's own sixteen.
HUES: dict[str, tuple[str, ...]] = {
    **{name: tuple(voice.colours) for name, voice in VOICES.items()},
    "rest": ("#9298a4", "#676c76", "default"),
    "finger": ("#ffbe3d", "#b35c00", "yellow"),
    "good": ("#5ad1a5", "#0b7a55", "green"),
    "alarm": ("#ff7a70", "#b3261e", "red"),
}
SOFT, FAINT = 0.62, 0.32

# What may lie under text: a hue, how much of it, and what stands for it without true colours.
GROUNDS = {
    "finger": ("finger", 0.13, Style(bold=True)),
    "menu": ("text", 0.15, Style(underline=True)),
    "ring": ("text", 0.28, Style(underline=True, bold=True)),
    "cursor": ("finger", 1.0, Style(reverse=True)),
    "button": ("text", 0.1, Style()),
    "focus": ("finger", 0.24, Style(reverse=True)),
}


class Inks:
    """`inks(text, hue, strength, on=ground)` is a segment. Hues are `HUES` and "text"."""

    def __init__(self, theme: Theme, has_true_colour: bool, is_mono: bool) -> None:
        self._theme, self._has_true_colour, self._is_mono = theme, has_true_colour, is_mono
        self._style = lru_cache(None)(self._ansi_style if theme.ansi else self._blended_style)

    @lru_cache(4096)  # noqa: B019 (there is one for each theme that has been used)
    def __call__(
        self,
        text: str,
        hue: str = "text",
        strength: float = 1.0,
        *,
        on: str | None = None,
        bold: bool = False,
    ) -> Segment:
        return Segment(text, self._style(hue, round(strength, 2), on, bold))

    def _blended_style(self, hue: str, strength: float, on: str | None, bold: bool) -> Style:
        ground = Color.parse(
            self._theme.background or ("#121212" if self._theme.dark else "#efefef")
        )
        ink = ground.blend(self._colour(hue), strength)
        if on == "cursor":
            return Style(
                color=ground.rich_color, bgcolor=self._colour("finger").rich_color, bold=True
            )
        if on:
            tint, share, _ = GROUNDS[on]  # among 256 colours, a faint amber comes out red
            ground = ground.blend(self._colour(tint if self._has_true_colour else "text"), share)
        return Style(color=ink.rich_color, bgcolor=ground.rich_color, bold=bold or None)

    def _colour(self, hue: str) -> Color:
        if hue == "text":
            return Color.parse(self._theme.foreground or ("white" if self._theme.dark else "black"))
        return Color.parse(HUES[hue][not self._theme.dark])

    def _ansi_style(self, hue: str, strength: float, on: str | None, bold: bool) -> Style:
        colour = HUES[hue][2] if hue in HUES and on != "focus" and not self._is_mono else "default"
        if colour == "blue" and self._theme.dark:  # which can hardly be seen on black
            colour = "bright_blue"
        style = Style(color=colour, dim=strength < SOFT or None, bold=bold or None)
        return style + GROUNDS[on][2] if on else style
