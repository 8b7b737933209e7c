"""A small SVG canvas. Colours and strokes come from the page's style sheet, by class."""

from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from markupsafe import Markup

# Narrow enough that its text is legible on a telephone.
WIDTH = 360

Point = tuple[float, float]


class Canvas:
    def __init__(self, height: int) -> None:
        self._root = Element("svg", viewBox=f"0 0 {WIDTH} {height}", role="img")

    def line(self, points: Iterable[Point], style: str) -> None:
        self._add("polyline", style, points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points))

    def dot(self, center: Point, style: str, radius: float = 4) -> None:
        self._add("circle", f"solid {style}", cx=center[0], cy=center[1], r=radius)

    def box(self, corner: Point, width: float, height: float, style: str) -> None:
        self._add("rect", style, x=corner[0], y=corner[1], width=width, height=height)

    def text(self, place: Point, text: str, style: str = "") -> None:
        """Centred on the place, unless the style has `start` or `end`."""
        self._add("text", style, x=place[0], y=place[1]).text = text.replace("-", "−")

    def figure(self, caption: str) -> "Figure":
        self._root.set("aria-label", caption)
        return Figure(Markup(tostring(self._root, encoding="unicode")), caption)

    def _add(self, tag: str, style: str, **attributes: float | str) -> Element:
        texts = {k: v if isinstance(v, str) else f"{v:.1f}" for k, v in attributes.items()}
        return SubElement(self._root, tag, {"class": style, **texts})


@dataclass(frozen=True)
class Figure:
    svg: Markup
    caption: str
