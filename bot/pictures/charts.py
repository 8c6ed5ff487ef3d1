"""Charts as PNG images, and in words. Pillow is loaded when the first one is drawn."""

from fractions import Fraction
from io import BytesIO

from bot.dice.report import Bar, Chart, percent
from bot.pictures.lettering import TEXT, TITLE, WIDTH, fitted, font, text_width
from bot.text.wording import shortened

MAX_ALT_TEXT = 1024

_MARGIN = 28
_MOST_ROWS = 12
_ROW = 46
_PLOT = 300
# The chart brings its own dark card, so it reads the same in both of Discord's themes.
_CARD = "#1e2128"
_INK = "#f4f5f7"
_FAINT = "#b9bfca"
_GRID = "#3b404b"
_BLUE = "#6ea8ff"
_AMBER = "#ffc247"
_DIM = "#2b3a55"

Box = tuple[float, float, float, float]


def draw(chart: Chart) -> bytes:
    """The chart as a PNG: rows for a few bars or for bars named in words, columns for a run of numbers."""
    worded = any(sum(map(str.isalpha, bar.label)) > 3 for bar in chart.bars)
    in_rows = len(chart.bars) <= _MOST_ROWS or (worded and len(chart.bars) <= 30 and not _all_numeric(chart))
    canvas = _Canvas(chart, _ROW * len(chart.bars) if in_rows else _PLOT + 2 * TEXT + 16)
    if chart.bars and in_rows:
        _rows(canvas, chart)
    elif chart.bars:
        _columns(canvas, chart)
    output = BytesIO()
    canvas.image.save(output, "PNG", compress_level=3)
    return output.getvalue()


def alt_text(chart: Chart) -> str:
    """The chart in words. Of a long run of bars, it gives an even sample and the tallest."""
    opening = f"Bar chart: {shortened(chart.title, 200)}."
    figures = zip(chart.bars, _figures(chart), strict=True)
    phrases = [f"{bar.label}: {figure}{' (highlighted)' if bar.stressed else ''}" for bar, figure in figures]
    for place, expected in enumerate(chart.expected[: len(phrases)]):
        phrases[place] += f", expected {percent(_exact(expected))}"
    text = f"{opening} {'; '.join(phrases)}."
    step = 1
    while len(text) > MAX_ALT_TEXT and step < len(phrases):
        step += 1
        tallest = max(range(len(phrases)), key=lambda place: chart.bars[place].chance)
        sample = sorted({*range(0, len(phrases), step), tallest, len(phrases) - 1})
        text = f"{opening} {len(sample)} of {len(phrases)} bars: {'; '.join(phrases[place] for place in sample)}."
    return shortened(text, MAX_ALT_TEXT)


def _all_numeric(chart: Chart) -> bool:
    return all(bar.label.lstrip("-−")[:1].isdigit() for bar in chart.bars)


def _exact(chance: float) -> Fraction:
    # A float such as 0.0125 lies a hair off the half that the text beside the chart rounds up.
    near = Fraction(chance).limit_denominator(10**9)
    return near if 0 < near < 1 else Fraction(chance)


def _figures(chart: Chart) -> list[str]:
    """The percentage beside each bar."""
    return [percent(_exact(bar.chance)) for bar in chart.bars]


class _Canvas:
    """A card with the chart's title, and `height` pixels to draw in from `top` down."""

    def __init__(self, chart: Chart, height: int) -> None:
        from PIL import Image, ImageDraw

        self.top = _MARGIN + TITLE + 22
        self._contrasts = any(bar.stressed for bar in chart.bars)
        bottom = self.top + height + (TEXT + 14 if chart.expected else 0)
        self.image = Image.new("RGB", (WIDTH, bottom + _MARGIN - 6), _CARD)
        self.pen = ImageDraw.Draw(self.image)
        room = WIDTH - 2 * _MARGIN
        size = TITLE if text_width(chart.title, TITLE) <= room else TEXT
        self.write(_MARGIN, _MARGIN + TITLE / 2, fitted(chart.title, room, size), "lm", size=size)
        if chart.expected:
            self.mark(_MARGIN + 9, bottom - TEXT / 2)
            self.write(_MARGIN + 28, bottom - TEXT / 2, "expected", "lm", _FAINT)

    def write(self, x: float, y: float, text: str, anchor: str, colour: str = _INK, size: int = TEXT) -> None:
        self.pen.text((x, y), text, colour, font(size), anchor)

    def bar(self, box: Box, bar: Bar) -> None:
        """Draw one bar. If the chart stresses some bars, those are solid and the others hollow."""
        if bar.stressed or not self._contrasts:
            self.pen.rectangle(box, _AMBER if bar.stressed else _BLUE)
        else:
            thin = min(box[2] - box[0], box[3] - box[1]) < 5
            self.pen.rectangle(box, _BLUE if thin else _DIM, None if thin else _BLUE, 2)

    def mark(self, x: float, y: float) -> None:
        self.pen.polygon([(x - 10, y), (x, y - 10), (x + 10, y), (x, y + 10)], _INK, _CARD, 2)


def _tallest(chart: Chart) -> float:
    return max([*(bar.chance for bar in chart.bars), *chart.expected]) or 1.0


def _rows(canvas: _Canvas, chart: Chart) -> None:
    labels = [fitted(bar.label, WIDTH * 0.42) for bar in chart.bars]
    left = _MARGIN + max(map(text_width, labels)) + 14
    scale = (WIDTH - _MARGIN - text_width(">99.9%") - 16 - left) / _tallest(chart)
    for place, (bar, label, figure) in enumerate(zip(chart.bars, labels, _figures(chart), strict=True)):
        middle = canvas.top + _ROW * (place + 0.5)
        canvas.write(left - 14, middle, label, "rm")
        if bar.chance:
            canvas.bar((left, middle - 16, left + max(2, bar.chance * scale), middle + 16), bar)
        canvas.write(WIDTH - _MARGIN, middle, figure, "rm", _AMBER if bar.stressed else _INK)
    for place, expected in enumerate(chart.expected):
        canvas.mark(left + expected * scale, canvas.top + _ROW * (place + 0.5))


def _columns(canvas: _Canvas, chart: Chart) -> None:
    tallest = _tallest(chart)
    step = next(step for step in (0.1, 0.2, 0.5, 1, 2, 5, 10, 25, tallest * 25) if tallest * 100 <= step * 4.0001)
    lines = [step * line for line in range(int(tallest * 100 / step - 1e-9) + 2)]
    left = _MARGIN + max(text_width(f"{line:g}%") for line in lines) + 10
    floor = canvas.top + TEXT / 2 + _PLOT
    scale = _PLOT / lines[-1] * 100
    for line in lines:
        y = floor - line / 100 * scale
        canvas.pen.line((left, y, WIDTH - _MARGIN, y), _GRID, 2)
        canvas.write(left - 10, y, f"{line:g}%", "rm", _FAINT)
    pitch = (WIDTH - _MARGIN - left) / len(chart.bars)
    gap = pitch / 10 if pitch > 4 else 0
    for place, bar in enumerate(chart.bars):
        if bar.chance:
            x = left + pitch * place
            canvas.bar((x + gap, floor - max(2, bar.chance * scale), x + pitch - gap, floor), bar)
    for place, expected in enumerate(chart.expected):
        canvas.mark(left + pitch * (place + 0.5), floor - expected * scale)
    _label_columns(canvas, chart.bars, left, pitch, floor)


def _label_columns(canvas: _Canvas, bars: tuple[Bar, ...], left: float, pitch: float, floor: float) -> None:
    """Label as many columns as fit, evenly, and among them the one where the stress begins or ends."""
    labels = [fitted(bar.label, WIDTH / 2) for bar in bars]
    every = int((max(map(text_width, labels)) + 16) / pitch) + 1
    edge = next((place for place in range(1, len(bars)) if bars[place].stressed != bars[place - 1].stressed), 0)
    anchor = edge - 1 if edge and not bars[edge].stressed else edge
    taken = 0.0
    for place in range(anchor % every, len(bars), every):
        x = left + pitch * (place + 0.5)
        half = text_width(labels[place]) / 2
        middle = min(max(x, half + 8), WIDTH - half - 8)
        if middle - half > taken:
            canvas.pen.line((x, floor + 2, x, floor + 9), _FAINT, 2)
            canvas.write(middle, floor + 14 + TEXT / 2, labels[place], "mm", _AMBER if bars[place].stressed else _INK)
            taken = middle + half + 8
