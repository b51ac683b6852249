"""Everything that a terminal can send, at random and in bursts."""

import random
import time

from .terminal import KEYS

# Not those that quit, though stray bytes in an escape sequence may still spell them.
# Nor a colon, with which it could name a host for OSC.
QUITS = b"q\x03\x11:"
NAMED = [key for key in KEYS.values() if key.encode() not in (b"\x03", b"\x11")]
NAMED += ["\x1b[5~", "\x1b[6~", "\x1b[3~", "\x1b[F", "\x1b[Z", "\x1b[1;2A", "\x1b[1;2B"]
LETTERS = [chr(code) for code in range(33, 127) if code not in QUITS] + list("фЫé鼓")
OPENERS = ["b", "?", "i", "\x0f", "\x13", "\x10", "\x10gr\r", "\x10theme\r", "\x10delay\r", "\x1b"]
ODD = [
    "\x1b[1114112u",
    "\x1b[55296u",
    "\x1b[97:65;2;65u",
    "\x1b[48;0;0;0;0t",
    "\x1b[48;99999;99999;9;9t",
    "\x1b[?2048;1$y",
    "\x1b[I\x1b[O",
    "\x1b[9;9R",
]
SIZES = [(80, 24), (80, 24), (140, 40), (100, 30), (60, 12), (40, 12), (80, 2), (1, 1), (200, 60)]


def _event(rng, columns, lines):
    x, y = rng.randint(1, columns + 2), rng.randint(1, lines + 2)
    button = rng.choice([0, 0, 0, 1, 2, 32, 35, 64, 65])
    click = f"\x1b[<{button};{x};{y}M" + f"\x1b[<{button};{x};{y}m" * (rng.random() < 0.8)
    stray = bytes(byte for byte in rng.randbytes(rng.randint(1, 4)) if byte not in QUITS)
    choices = {
        rng.choice(NAMED).encode(): 25,
        rng.choice(LETTERS).encode(): 35,
        rng.choice(OPENERS).encode(): 6,
        b"\x1b\x1b": 6,
        (click * rng.randint(1, 2)).encode(): 20,
        b"\x1b[200~[b]\xff\x00 'a\\ b\r\x1b[201~": 2,
        b"\x1b[M " + bytes([rng.randint(128, 255), rng.randint(128, 255)]): 2,
        rng.choice(ODD).encode(): 2,
        stray: 2,
    }
    return rng.choices(list(choices), list(choices.values()))[0]


def torment(window, seconds, seed):
    """Returns how many events were sent. The program must be alive at the end of every burst."""
    rng, size, sent, end_s = random.Random(seed), SIZES[0], 0, time.monotonic() + seconds
    while time.monotonic() < end_s:
        if rng.random() < 0.08:
            window.resize(*(size := rng.choice(SIZES)))
        burst = [_event(rng, *size) for _ in range(rng.choice([1, 1, 2, 5, 20]))]
        # A slash would let Save leave the folder that the monkey was given.
        window.type(b"".join(burst).translate(None, b"/"))
        window.read(0.03 * len(burst))
        sent += len(burst)
        if window.process.poll() is not None:
            break
    return sent
