"""The look that all plots share, and getting any text into them unchanged."""

import base64
import io
import textwrap
import warnings
from typing import Any

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "grey": "#8A8A8A",
}
FONTS_FOR_OTHER_SCRIPTS = (
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "Hiragino Sans GB",
    "Arial Unicode MS",
    "Nirmala UI",
)
WHITE_SPACE = str.maketrans({" ": "␣", "\n": "↵", "\t": "→"})


def use_style() -> None:
    """Set matplotlib's defaults for the course."""
    import matplotlib.pyplot as plt  # not at the top, as use.py draws nothing
    from matplotlib import font_manager

    plt.close(plt.figure())  # a notebook's backend sets defaults of its own when it starts
    installed = font_manager.get_font_names()
    plt.rcParams.update(
        {
            "figure.figsize": (7.5, 3.2),
            "figure.dpi": 100,
            "figure.constrained_layout.use": True,
            "axes.prop_cycle": plt.cycler(color=list(COLOURS.values())),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "legend.frameon": False,
            "font.family": ["DejaVu Sans", *(f for f in FONTS_FOR_OTHER_SCRIPTS if f in installed)],
        }
    )
    # A character that no font has is drawn as a box, which says the same as the warning.
    warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from")


def literal(text: object) -> str:
    """Return `text` for a plot's label, with ``$x$`` as typed and not as maths (lesson 3)."""
    return str(text).replace("$", r"\$")


def visible(token: object) -> str:
    """Like `literal`, with a visible sign for each space, tab and new line (lesson 2)."""
    return literal(token).translate(WHITE_SPACE)


def tick_label(text: object) -> str:
    """Like `literal`, in up to three lines that leave room for the plot itself."""
    whole = str(text)
    lines = textwrap.wrap(whole, 36, max_lines=3, placeholder="…") if len(whole) > 48 else [whole]
    return literal("\n".join(lines))


def as_picture(figure: Any) -> dict[str, str]:
    """Close a figure and return it as notebook output."""
    import matplotlib.pyplot as plt

    png = io.BytesIO()
    figure.savefig(png, format="png")
    plt.close(figure)
    return {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "<Figure>"}
