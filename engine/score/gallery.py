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
    Example("house", "Four on the floor; bias up adds skips, rim and congas"),
    Example("breakbeat", "Ghost notes; bias up chops the snare and takes the ride"),
    Example("hip-hop", "Boom bap; bias up doubles the hats and crowds the kick"),
    Example("afro-cuban", "2-3 son clave; bias up goes from cáscara to the bell"),
    Example("jazz-ride", "Plain swing time; bias up breaks it, with busy comping"),
    Example("polymeter", "Loops of 3, 4, 5 and 7 cells; bias up fills each in"),
    Example("floor-to-break", "Turn bias up and house becomes a breakbeat"),
    Example("drift", "Phrases of 3, 5 and 7 cells slide across the bar"),
    Example("shuffle", "A triplet shuffle with turnarounds"),
    Example("seven", "7/8, grouped 2+2+3, 3+2+2 or 2+3+2"),
    Example("long-fuse", "Rare fills four bars deep, each landing on a crash"),
)
