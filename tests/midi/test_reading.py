import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from possibles import PossiblesError
from possibles.engine.midi import reading
from possibles.engine.midi.learning import MidiError, learn
from support.drumming import chunk, phrases, played, raw, saved, track

KICK, SNARE, END = "00 99 24 64 ", "60 99 26 64 ", "00 ff 2f 00 "
PLAIN = raw(KICK + SNARE + END)
RIFF = b"RMIDdata" + struct.pack("<I", len(PLAIN)) + PLAIN + b"LIST\4\0\0\0INFO"


def learnt_from(folder, data, **options):
    (folder / "a.mid").write_bytes(data)
    return learn([folder / "a.mid"], **options)


SAME_MUSIC = {
    "plain": PLAIN,
    "riff": b"RIFF" + struct.pack("<I", len(RIFF)) + RIFF,
    "unknown chunk": PLAIN[:14] + chunk(b"XFIH", b"MTrk?") + PLAIN[14:],
    "padding": PLAIN + b"\x1a" * 99,
    "overstated length": PLAIN[:18] + b"\0\0\1\0" + PLAIN[22:],
    "no end of track": raw(KICK + SNARE),
    "two tracks": raw(KICK + END, SNARE + END),
    "running status across sysex": raw(KICK + "30 f0 02 7e f7 30 26 64" + END),
    "unknown meta event": raw(KICK + "30 ff 60 01 00 30 26 64" + END),
    "impossible key": raw("00 ff 59 02 63 05" + KICK + SNARE + END),
    "zero tempo and metre": raw("00 ff 51 03 000000 00 ff 58 04 00021808" + KICK + SNARE + END),
    "clock and program": raw(KICK + "00 f8 00 c9 05" + SNARE + END),
    "four-byte wait": raw(KICK + "80 80 80 60 26 64" + END),
    "smpte": raw(KICK + "83 74 26 64" + END, division=0xE728),  # 25 frames of 40 ticks: 0.5 s
    "gs rhythm part": raw(
        "00 f0 0a 41104212401115 02 18f7 00 f0 0a 41104212401015 00 1bf7"
        "00 90 24 64 00 99 31 64 60 90 26 64" + END
    ),
    "xg kit": raw("00 b8 00 7f 00 c8 00 00 98 24 64" + SNARE + END),
    "xg part mode": raw("00 f0 08 43104c080807 02 f7 00 98 24 64" + SNARE + END),
    "gm2 kit": raw("00 ba 00 78 00 ca 00 00 9a 24 64" + SNARE + END),
    "gm2 melody on 10": raw(KICK + SNARE + "10 b9 00 79 00 c9 00 50 99 31 64" + END),
    "a kit for a while": raw("00 b0 00 7f 00 90 24 64 10 b0 00 00 20 90 31 64 30 99 26 64" + END),
    "bank 0 on 10": raw("00 b9 00 00" + KICK + SNARE + END),
    "mt-32 bank on a roland": raw(
        "00 f0 0a 41104212 40007f 00 41f7 00 b0 00 7f 00 90 31 64" + KICK + SNARE + END
    ),
}


@pytest.mark.parametrize("name", SAME_MUSIC)
def test_a_file_as_programs_really_save_it_gives_the_same_bars(tmp_path, name):
    score = learnt_from(tmp_path, SAME_MUSIC[name]).score
    assert (phrases(score.tree), score.settings.bpm) == ({"K.S.....": 1}, 120)


def test_smpte_time_is_counted_at_the_files_tempo_and_says_so(tmp_path):
    slow, fast = "00 ff 51 03 0f4240", "00 ff 51 03 07a120"  # 60 and 120 bpm
    events = slow + KICK + "87 68 26 64" + fast + "83 74 99 38 64" + END  # at 0, 1 and 1.5 s
    learnt = learnt_from(tmp_path, raw(events, division=0xE728))
    assert phrases(learnt.score.tree) == {"K.S.c...": 1}
    assert "SMPTE" in learnt.report.notices[0]


def test_the_tracks_of_a_type_2_file_are_separate_performances(tmp_path):
    tree = learnt_from(tmp_path, raw(KICK + END, SNARE + END, kind=2)).score.tree
    assert phrases(tree) == {"K.......": 1, "..S.....": 1}


def test_without_drums_the_channels_that_have_notes_are_named_and_can_be_chosen(tmp_path):
    path = saved(tmp_path / "a.mid", track(played("K"), channel=1), track(played("S"), channel=16))
    with pytest.raises(MidiError, match=r"a\.mid: no drums on channel 10.*channels 1, 16"):
        learn([path])
    assert phrases(learn([path], channels=[16], one_layer=True).score.tree) == {"S.......": 1}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'{"toy": "possibles"}', "not a MIDI file"),
        (PLAIN[:10], "cut short"),
        (PLAIN[:14], "cut short"),
        (PLAIN[:-4], "cut short"),
        (PLAIN[:-5], "cut short"),
        (raw("00 24 64"), "track 1 is damaged"),
        (raw(KICK + END, "ff" * 9), "track 2 is damaged"),
        (raw(KICK + END, division=0), "no timing"),
        (raw(END), "no notes"),
        (raw(*[END] * 5000), "4,096 tracks"),
        (
            raw(
                "00 ff 01 22"
                + b"possibles: 2 cells a beat, 8 a bar".hex()
                + KICK
                + "ffffff7f ff 2f 00",
                division=2,
            ),
            "20,000,000 cells",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(PossiblesError, match=cause):
        learnt_from(tmp_path, data)


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path):
    with (tmp_path / "huge.mid").open("wb") as file:
        file.truncate(reading.MAX_FILE_MB * 2**20 + 1)
    for name, cause in (("gone.mid", "cannot read"), (".", "cannot read"), ("huge.mid", "64 MB")):
        with pytest.raises(MidiError, match=cause):
            learn([tmp_path / name])


def test_reading_stops_at_the_limit_on_notes(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_NOTES", 2)
    assert learnt_from(tmp_path, PLAIN).report.notes == 2
    with pytest.raises(MidiError, match="limit is 2 notes"):
        learnt_from(tmp_path, raw(KICK + SNARE + SNARE))


@settings(max_examples=400)
@given(
    st.sampled_from(list(SAME_MUSIC.values())),
    st.lists(st.tuples(st.integers(4, 200), st.integers(0, 255)), min_size=1, max_size=4),
)
@pytest.mark.filterwarnings("error")
def test_any_damage_gives_whole_bars_or_one_line(tmp_path_factory, data, damage):
    data = bytearray(data)
    for at, byte in damage:
        data[at % len(data)] = byte
    try:
        score = learnt_from(tmp_path_factory.getbasetemp(), data).score
    except PossiblesError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert {len(bar) for bar in phrases(score.tree)} == {score.settings.cells_per_bar}
