"""The example scores that ship with the instrument."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Example:
    name: str
    description: str

    @property
    def path(self) -> Path:
        return Path(__file__).parent / "examples" / f"{self.name}.json"


EXAMPLES = (
    Example("floor-to-break", "Turn bias up and house becomes a breakbeat"),
    Example("drift", "Phrases of 3, 5 and 7 cells slide across the bar"),
    Example("shuffle", "A triplet shuffle with turnarounds"),
    Example("seven", "7/8, grouped 2+2+3, 3+2+2 or 2+3+2"),
    Example("long-fuse", "Rare fills four bars deep, each landing on a crash"),
)
