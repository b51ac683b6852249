"""Films the real instrument on a pty and records its sound, for the README.

    uv run --group bench python -m docs.make_picture

It needs what the live tests need, and DejaVu Sans Mono (Debian: fonts-dejavu-core).
"""

import time
from contextlib import closing
from functools import cache
from pathlib import Path

import soundfile
from PIL import Image, ImageDraw, ImageFont

from benchmarks.windows import example, press, stage
from tests.support.terminal import Terminal

COLUMNS, LINES = 112, 38
CELL_WIDTH, CELL_HEIGHT, FONT_PIXELS = 9, 18, 15
FRAME_S = 0.125
# A key, or a number of seconds to wait.
PERFORMANCE = [
    *("space", 4.0),
    *("right", 0.2, "left", "left", "left", 0.3, "y", 0.3, "a", 0.5, *"PPPPPP", 3.0),  # the kick
    *("J", "J", 0.3, ";", 0.5, "left", "left", 0.3, "y", 0.3, "f", 0.5, *"PPPPPP", 3.0),  # the hats
    *("]" * 20),
    *(6.0, "0", 3.0),
]


@cache
def tile(text, ink, ground, bold):
    image = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), f"#{ground}")
    font = ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", FONT_PIXELS)
    ImageDraw.Draw(image).text((0, 0), text, f"#{ground if ink == 'default' else ink}", font)
    return image


def picture(cells):
    image = Image.new("RGB", (COLUMNS * CELL_WIDTH, LINES * CELL_HEIGHT))
    for index, cell in enumerate(cells):
        line, column = divmod(index, COLUMNS)
        image.paste(
            tile(cell.data, cell.fg, cell.bg, cell.bold), (column * CELL_WIDTH, line * CELL_HEIGHT)
        )
    return image


def film(window):
    frames, start = [], time.monotonic()
    for step in PERFORMANCE:
        if isinstance(step, str):
            press(window, step)
        for _ in range(1 if isinstance(step, str) else round(step / FRAME_S)):
            window.read(start + (len(frames) + 1) * FRAME_S - time.monotonic())
            frames.append(
                [window.screen.buffer[y][x] for y in range(LINES) for x in range(COLUMNS)]
            )
    return frames


def main():
    with (
        stage() as (_, server),
        closing(Terminal(example("house"), size=(COLUMNS, LINES))) as window,
    ):
        window.wait_for("Sound: default")
        window.read(2)
        recording = server.record()
        frames = film(window)
        assert "dropout" not in window.text, "the computer was too busy"
        window.press("space", 1)
        soundfile.write(Path(__file__).with_name("possibles.mp3"), recording.stop(), server.rate)
    pictures = [picture(frame) for frame in frames]
    palette = pictures[len(pictures) // 2].quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    path = Path(__file__).with_name("possibles.gif")
    first.save(path, save_all=True, append_images=rest, duration=FRAME_S * 1000, loop=0)


if __name__ == "__main__":
    main()
