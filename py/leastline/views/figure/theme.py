"""The font and the colour palettes of figures."""

FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif'

LIGHT_PALETTE = {
    "paper": "#ffffff",
    "ink": "#1b2230",
    "muted": "#5a6475",
    "grid": "#e9ecf1",
    "axis": "#b4bcc9",
    "point": "#1f5fd0",
    "dense": "#061a45",
    "fit": "#d4431c",
    "faint": "#efb9a9",
    "guess": "#0a7d66",
    "flag": "#9a5b00",
}
DARK_PALETTE = {
    "paper": "#171c25",
    "ink": "#e8ecf3",
    "muted": "#a0abbd",
    "grid": "#252c39",
    "axis": "#4d586b",
    "point": "#6aa5ff",
    "dense": "#f0f6ff",
    "fit": "#ff8a5c",
    "faint": "#7a4c3a",
    "guess": "#3fd0ae",
    "flag": "#f5c04a",
}
# (light, dark) per series. The first few are distinguishable with any colour vision deficiency.
_SERIES_COLOURS = (
    ("#1f5fd0", "#6aa5ff"),
    ("#d4431c", "#ff8a5c"),
    ("#0a7d66", "#3fd0ae"),
    ("#8e3bbf", "#c993f0"),
    ("#9a6b00", "#f5c04a"),
    ("#c2257a", "#ff86bd"),
    ("#0b7fa3", "#5fd0f2"),
    ("#5c7d0a", "#aad456"),
    ("#7a4a2b", "#d1a484"),
    ("#3d4a63", "#c3cce0"),
    ("#a31621", "#ff6b72"),
    ("#4a3fb5", "#9d96ff"),
)
for _palette, _colours in zip((LIGHT_PALETTE, DARK_PALETTE), zip(*_SERIES_COLOURS, strict=True), strict=True):
    _palette.update({f"series{i}": colour for i, colour in enumerate(_colours)})
