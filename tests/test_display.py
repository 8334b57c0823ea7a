import sys

import ipywidgets
import pytest
from matplotlib.cbook import is_math_text
from matplotlib.text import Text

import course_utils as cu
from course_utils.display import notices, widgets
from course_utils.display.style import as_picture

AWKWARD = r"$\nosuch$<script>"
CHECK = {"step": 1, "val_loss": 1.0}


@pytest.mark.parametrize(
    "draw",
    [
        lambda: cu.plot_bars({AWKWARD: 1}, "score", title=AWKWARD),
        lambda: cu.plot_grid([[AWKWARD]], xlabel="x", ylabel="y"),
        lambda: cu.plot_confusion([0, 1], [0, 0], [AWKWARD, "b"]),
        lambda: cu.plot_coloured_text([AWKWARD], [1], "weight"),
        lambda: cu.plot_coloured_text(AWKWARD, range(len(AWKWARD)), "weight"),
        lambda: cu.plot_history(cu.History(AWKWARD, [2.0], [CHECK], CHECK)),
    ],
)
def test_text_in_plots_stays_text(draw):
    figure = draw()
    as_picture(figure)
    shown = [text.get_text() for text in figure.findobj(Text) if "nosuch" in text.get_text()]
    assert shown and not any(map(is_math_text, shown))


def test_text_in_a_notice_stays_text(monkeypatch):
    shown = []
    monkeypatch.setattr(notices, "in_notebook", lambda: True)
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: shown.append(bundle))
    cu.notice(AWKWARD)
    assert "&lt;script&gt;" in shown[0]["text/html"] and "<script>" not in shown[0]["text/html"]


def test_a_control_redraws_and_bad_input_is_explained(monkeypatch):
    shown, box, page = [], ipywidgets.Text("ab"), ipywidgets.HTML()
    monkeypatch.setattr(widgets, "display", lambda output, **_: shown.append(output))
    monkeypatch.setattr(ipywidgets, "HTML", lambda: page)
    cu.explore(lambda text: str(cu.Vocabulary("ab").encode(text)), text=box)
    assert shown[-1]["text/plain"] == "[0 1]"  # what a reader with no kernel sees
    box.value = "bb"
    assert "[1 1]" in page.value
    box.value = "<"
    assert "never seen &#x27;&lt;&#x27;" in page.value


def test_long_labels_are_whole_and_inside_the_figure():
    label = "Books about " + "very " * 14 + "long row"
    figure = cu.plot_bars({label: 0.7, "short": 0.3}, "probability")
    as_picture(figure)
    ticks, (ax,) = figure.axes[0].get_yticklabels(), figure.axes
    assert ticks[0].get_text().split() == label.split()
    assert min(tick.get_window_extent().x0 for tick in ticks) >= 0
    assert ax.get_position().width > 0.4


@pytest.mark.parametrize("plot", [cu.plot_history, cu.plot_comparison])
def test_the_score_that_chose_the_weights_is_plotted(plot):
    check = CHECK | {"train_loss": 2.0, "val_accuracy": 0.9, "val_f1": 0.25}
    ax = plot(cu.History("model", [2.0], [check], check, keep="f1")).axes[1]
    assert ax.get_ylabel() == "validation f1" and list(ax.lines[0].get_ydata()) == [0.25]


def test_colab_is_given_the_widget_with_no_picture_to_show_in_its_place(monkeypatch):
    shown = []
    monkeypatch.setattr(widgets, "display", lambda output, **_: shown.append(output))
    widgets.LiveOutput(cu.plot_bars({"a": 1}, "score"))
    monkeypatch.setitem(sys.modules, "google.colab", object())
    widgets.LiveOutput(cu.plot_bars({"a": 1}, "score"))
    assert [set(output) - {"text/plain", widgets.WIDGET} for output in shown] == [
        {"image/png"},
        set(),
    ]
