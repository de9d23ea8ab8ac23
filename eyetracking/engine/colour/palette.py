"""The thirteen settings of Vajs and others (2023). The paper names them but gives no values."""

from dataclasses import dataclass

WHITE = "white"
OVERLAY_OPACITY = 0.3
# Each hue's background, and the sheet that is laid over both the text and the page.
_HUES = {
    "red": ("#ff8a80", "#ff0000"),
    "blue": ("#8fb8ff", "#0055ff"),
    "yellow": ("#fff04d", "#ffe600"),
    "orange": ("#ffb347", "#ff8000"),
    "turquoise": ("#5fe0d0", "#00d5c0"),
    "purple": ("#c9a0f5", "#8a2be2"),
}


@dataclass(frozen=True)
class Colour:
    label: str
    ink: str
    paper: str

    @property
    def phrase(self) -> str:
        """As in a sentence: "an orange overlay"."""
        return f"{'an' if self.label[0] in 'AEIOU' else 'a'} {self.label.lower()}"


def _through(sheet: str, under: int) -> str:
    """A grey as it looks through the sheet."""
    mixed = (
        OVERLAY_OPACITY * own + (1 - OVERLAY_OPACITY) * under for own in bytes.fromhex(sheet[1:])
    )
    return "#" + bytes(map(round, mixed)).hex()


COLOURS = {WHITE: Colour("White background", "#000000", "#ffffff")} | {
    f"{hue}_{way}": Colour(f"{hue.capitalize()} {way}", ink, paper)
    for hue, (ground, sheet) in _HUES.items()
    for way, ink, paper in (
        ("background", "#000000", ground),
        ("overlay", _through(sheet, 0), _through(sheet, 255)),
    )
}
