"""A part's drums, dealt to layers and strips so that the least is lost."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..score import MAX_LAYERS, Layer, Strip
from ..tree import SOUNDS
from .bars import NO_STRIP, STRIPS, Deal, Placed
from .ours import strip_of
from .strips import Share, sharings
from .tracks import StripLabel
from .voicing import FAMILIES, FAMILY_OF_VOICE, VOICE_NAMES, VOICE_OF_NOTE

# Worth is counted in notes kept.
DOUBLED = 0.25  # two notes of one voice that sound together this often are two drums
RARE_WORTH, RARE_SHARE = 5, 0.03  # a few toms matter more than their number, up to this share
# Layers draw apart, so drums that take turns would there meet by chance. Each such meeting costs:
MEETING, MEETING_IN_FAMILY = 0.03, 0.5
TIDY = 0.08  # for each note of the rarer of two drums of one family that share a layer
NUANCE = 0.05  # finer velocities must gain this share of the notes to earn another layer
LIMBS = (("kick",), ("snare", "toms"), ("cymbals",), ("pedal", "percussion"))
PLAYING_ORDER = [voice for voices in FAMILIES.values() for voice in voices]
NAMES = {**FAMILY_OF_VOICE, "hat": "hats", "open_hat": "hats", "ride": "ride", "crash": "crash"}

Group = frozenset[int]  # drums, by number


def deal(notes: Placed, bars: int, cells_per_bar: int) -> Deal:
    kit = _Kit(notes, bars, cells_per_bar)
    tried = []
    for layers in range(1, MAX_LAYERS + 1):
        starts = [[frozenset[int]()] * layers] + [kit.by_limb()] * (layers == MAX_LAYERS)
        found = (_search(kit, start) for start in starts)
        tried.append(groups := max(found, key=lambda groups: sum(map(kit.worth, groups))))
        if not kit.lost(groups) and kit.nuance(groups) >= kit.all_nuance - NUANCE * kit.total:
            break
    least = min(map(kit.lost, tried))
    whole = [groups for groups in tried if kit.lost(groups) == least]
    enough = kit.nuance(tried[-1]) - NUANCE * kit.total
    chosen = next((groups for groups in whole if kit.nuance(groups) >= enough), tried[-1])
    return kit.dealt(notes, chosen)


def _made_up(strips: list[Strip]) -> tuple[Strip, ...]:
    """A layer's strips, made up to four with voices that it does not have yet."""
    used = {strip.voice for strip in strips}
    spare = [Strip(voice=sound.word) for sound in SOUNDS if sound.word not in used]
    return (*strips, *spare)[:STRIPS]


class _Kit:
    """The drums of a part, the busiest first, and what any few of them are worth in one layer."""

    def __init__(self, notes: Placed, bars: int, cells_per_bar: int) -> None:
        pairs = notes.note.astype(np.intp) * 128 + notes.velocity
        self.counts = np.bincount(pairs, minlength=128 * 128).reshape(128, 128)
        hits = self.counts.sum(axis=1)
        heard = np.argsort(-hits, kind="stable")[: np.count_nonzero(hits)]
        chords, times = _chords(notes, heard)
        self.drums = _drums(heard.tolist(), _meetings(chords, times))
        self.voices = [VOICE_NAMES[VOICE_OF_NOTE[drum[0]]] for drum in self.drums]
        member = np.array([[note in drum for drum in self.drums] for note in heard.tolist()])
        met = _meetings(chords @ member, times)
        at = notes.note.astype(np.intp) * cells_per_bar + notes.cell % cells_per_bar
        by_cell = np.bincount(at, minlength=128 * cells_per_bar).reshape(128, -1)
        by_cell = member.T @ by_cell[heard]
        avoided = np.maximum(by_cell @ by_cell.T / bars - met, 0)
        family = np.array([FAMILY_OF_VOICE[voice] for voice in self.voices])
        size = met.diagonal()
        kin = MEETING_IN_FAMILY * avoided + TIDY * np.minimum.outer(size, size)
        rarity = np.minimum(RARE_WORTH * size, RARE_SHARE * size.sum())
        toms = rarity * (family == "toms")
        kin += np.minimum.outer(toms, toms)  # a fill runs across them, and apart it falls to pieces
        self._pull = (np.where(family[:, None] == family, kin, MEETING * avoided) - met).tolist()
        self._met, self.total = met.tolist(), float(size.sum())
        self._own = (size + rarity).tolist()
        self._ways, self._gains = zip(*(sharings(d, self.counts) for d in self.drums), strict=True)
        self.all_nuance = sum(map(sum, self._gains))
        self.worth = cache(self._worth)

    def _further(self, group: Group) -> list[tuple[float, int]]:
        """The gain and the drum of each strip that a layer has room for, beyond one a drum."""
        wishes = [(gain, drum) for drum in group for gain in self._gains[drum]]
        return sorted(wishes, reverse=True)[: STRIPS - len(group)]

    def _worth(self, group: Group) -> float:
        pull = sum(self._pull[one][other] for one, other in combinations(group, 2))
        return float(sum(self._own[drum] for drum in group) + pull + self.nuance([group]))

    def by_limb(self) -> list[Group]:
        """A drummer's own deal, which a search from nothing can miss."""
        families = [FAMILY_OF_VOICE[voice] for voice in self.voices]
        limbs = [[d for d, family in enumerate(families) if family in limb] for limb in LIMBS]
        return [frozenset(drums[:STRIPS]) for drums in limbs]

    def nuance(self, groups: list[Group]) -> float:
        return sum(gain for group in groups for gain, _ in self._further(group))

    def lost(self, groups: list[Group]) -> float:
        kept = sum(self._met[drum][drum] for group in groups for drum in group)
        met = sum(self._met[one][other] for g in groups for one, other in combinations(g, 2))
        return float(self.total - kept + met)

    def dealt(self, notes: Placed, groups: list[Group]) -> Deal:
        table = np.full((128, 128), NO_STRIP, np.uint8)
        layers: list[Layer] = []
        for group in sorted(groups, key=lambda g: PLAYING_ORDER.index(self.voices[min(g)])):
            shares = self._shares(group)
            for symbol, (_, share) in enumerate(shares):
                strip = len(layers) * STRIPS + symbol
                table[list(share.notes), share.softest : share.loudest + 1] = strip
            name = self._name(group, {layer.name for layer in layers}) if groups[1:] else "drums"
            layers.append(Layer(name, _made_up([self._strip(*each) for each in shares])))
        return Deal(tuple(layers), table[notes.note, notes.velocity], VOICE_OF_NOTE[notes.note])

    def _shares(self, group: Group) -> list[tuple[str, Share]]:
        """A layer's strips. The louder of a voice comes first, and so wins a flam."""
        further = Counter(drum for _, drum in self._further(group))
        shares = [(self.voices[d], share) for d in group for share in self._ways[d][further[d]]]
        shares.sort(key=lambda each: -each[1].velocity(self.counts))
        return sorted(shares, key=lambda each: PLAYING_ORDER.index(each[0]))

    def _strip(self, voice: str, share: Share) -> Strip:
        return strip_of(StripLabel(voice, share.note(self.counts), share.velocity(self.counts)))

    def _name(self, group: Group, taken: set[str]) -> str:
        """After what it mostly plays."""
        hits: Counter[str] = Counter()
        for drum in group:
            hits[NAMES[self.voices[drum]]] += self._met[drum][drum]
        main = {name for name, count in hits.most_common(2) if 4 * count >= hits.total()}
        name = "+".join(dict.fromkeys(NAMES[v] for v in PLAYING_ORDER if NAMES[v] in main))
        names = (name, *(f"{name} {number}" for number in range(2, MAX_LAYERS + 1)))
        return next(name for name in names if name not in taken)


def _chords(notes: Placed, heard: NDArray[np.intp]) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Each set of notes that shares a cell, as a row of which are in it, and how often it does."""
    bit = np.zeros(128, "<u8")  # under 64 notes have a voice
    bit[heard] = 1 << np.arange(len(heard))
    firsts = np.flatnonzero(np.diff(notes.cell, prepend=-1))
    chords, times = np.unique(np.bitwise_or.reduceat(bit[notes.note], firsts), return_counts=True)
    rows = np.unpackbits(chords.view(np.uint8).reshape(-1, 8), 1, len(heard), "little")
    return rows.view(np.bool_), times


def _meetings(chords: NDArray[np.bool_], times: NDArray[np.intp]) -> NDArray[np.int64]:
    """How many cells each two columns share. The diagonal has each one's own."""
    return np.array([np.einsum("c,cn->n", times[has], chords[has]) for has in chords.T])


def _drums(heard: list[int], met: NDArray[np.int64]) -> list[tuple[int, ...]]:
    """The notes of one voice are one drum, such as a snare's head and rim, unless they double."""
    drums: list[list[int]] = []
    for one, note in enumerate(heard):
        alike = (drum for drum in drums if VOICE_OF_NOTE[heard[drum[0]]] == VOICE_OF_NOTE[note])
        most = DOUBLED * met[one, one]
        if drum := next((drum for drum in alike if met[one, drum].sum() <= most), None):
            drum.append(one)
        else:
            drums.append([one])
    drums.sort(key=lambda drum: -met[drum, drum].sum())
    return [tuple(heard[one] for one in drum) for drum in drums]


def _search(kit: _Kit, start: list[Group]) -> list[Group]:
    """Move or swap each drum in turn for as long as that gains. The last group is left out."""
    layers, groups = len(start), [*start, frozenset(range(len(kit.drums))).difference(*start)]

    def gain(change: dict[int, Group]) -> float:
        return sum(kit.worth(change[at]) - kit.worth(groups[at]) for at in change if at < layers)

    is_settled = False
    while not is_settled:
        is_settled = True
        for drum in range(len(kit.drums)):
            home = next(at for at, group in enumerate(groups) if drum in group)
            changes = [
                {home: groups[home] - {drum} | back, at: group - back | {drum}}
                for at, group in enumerate(groups[:layers])
                for back in [{other} for other in group] + [set()] * (len(group) < STRIPS)
                if at != home
            ]
            if gain(best := max(changes, key=gain, default={})) > 1e-6:
                groups = [best.get(at, group) for at, group in enumerate(groups)]
                is_settled = False
    return [group for group in groups[:layers] if group]
