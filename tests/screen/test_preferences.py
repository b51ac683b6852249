import pytest

from possibles.engine.preferences import preferences_path, read_preferences
from support.screens import playing


def configure(text):
    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_bytes(text.encode())


def notices(player):
    return " ".join(note.message for note in player.app._notifications)


async def test_keys_can_be_remapped_for_azerty():
    configure('\ufeff[keys]\r\nwrite_kick = "q"\r\nquit = "a"\r\nmute_snare = ["é", "2"]\r\n')
    async with playing() as player:
        await player.press("q q é")
        assert player.motif == [0, 0]
        assert player.instrument.settings.strips[1].mute
        assert "qsdfg write" in player.text
        assert "a quit" in player.text
        assert not notices(player)


async def test_an_empty_cue_key_names_the_first_of_the_keys_that_would_fill_it():
    configure('[keys]\nassign_6 = ["f10", "f11"]\n')
    async with playing() as player:
        await player.press("6")
        await player.see("No session is on key 6. Press f10 to put this one there.")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("theme = ", "line 1"),
        ("theme = 'neon'", 'no theme "neon"'),
        ("thme = 'light'", '"thme" is not a setting'),
        ("latency_ms = 'low'", "latency_ms must be a number"),
        ("[keys]\nwrite_kik = 'z'", 'did you mean "write_kick"'),
        ("[keys]\nwrite_kick = 'hyper+[b]'", '"hyper+[b]" cannot be the key'),
        ("[keys]\nheavier = 'u'", "no key is left for undo"),
        ("[keys]\nundo = 'y'\nwrite_kick = 'y'", '"y" is given to both'),
    ],
)
async def test_a_mistake_is_named_and_the_defaults_serve(text, named):
    configure(text + "\n")
    async with playing() as player:
        await player.press("a")
        assert player.motif == [0]
        assert named in notices(player)
        assert "config.toml" in notices(player)


async def test_a_remembered_device_that_is_missing_is_named_and_the_default_serves(sound_server):
    configure("device = 'gramophone'")
    async with playing(device=None) as player:
        await player.see("Sound: default")
        await player.until(lambda: 'no sound device "gramophone"' in notices(player))


async def test_a_chosen_theme_is_kept_beside_what_the_user_typed():
    configure("# mine\n[keys]\nundo = 'y'\n")
    async with playing() as player:
        await player.press("ctrl+p t h e m e enter")
        await player.press("l i g h t enter")
    assert "# mine" in preferences_path().read_text()
    assert read_preferences().keys == {"undo": "y"}
    async with playing() as player:
        assert player.app.theme == "light"
