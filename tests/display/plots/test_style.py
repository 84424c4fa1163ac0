import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_rgb
from matplotlib.text import Text

from lifekit import Pattern, animate, filmstrip, gallery, history, plot_history, show
from lifekit._display import colors, shading
from tests.display.plots.looking import GLIDER, drawn, gif_frames, inline_gif, printed

FIGURES = [
    lambda p: show(p, labels=True).figure,
    lambda p: filmstrip(p, 1, color="changes"),
    lambda p: filmstrip([{(0, 0): p.name, (1, 0): 2}]),
    lambda p: gallery([p]),
    lambda p: plot_history({p.name: history(p, 4)}),
]


@pytest.mark.parametrize("make", FIGURES)
def test_every_word_is_light_on_a_dark_background(make):
    with plt.style.context("dark_background"):
        figure = make(GLIDER)
        assert np.median(drawn(figure)) == 0
    words = [text for text in figure.findobj(Text) if text.get_text()]
    assert min(min(to_rgb(text.get_color())) for text in words) > 0.6


def test_a_gif_is_light_on_a_dark_background():
    with plt.style.context("dark_background"):
        animation = animate(GLIDER, 0)
    ((pixels, _),) = gif_frames(inline_gif(animation))
    for part in pixels[:34], pixels[34:-34], pixels[-34:]:
        assert np.median(part) == 0 and part.min(axis=2).max() > 200


def test_a_styles_fonts_and_colors_are_followed():
    with plt.rc_context({"axes.titlesize": 20, "axes.prop_cycle": plt.cycler(color=["pink"])}):
        ax = plot_history(history(GLIDER, 2)).axes[0]
    assert (ax.title.get_fontsize(), ax.lines[0].get_color()) == (20, "pink")


@pytest.mark.parametrize(
    "plot", [lambda ax: show(GLIDER, ax=ax), lambda ax: plot_history(history(GLIDER, 2), ax=ax)]
)
def test_her_own_words_follow_matplotlib(plot):
    figure, ax = plt.subplots(figsize=(3, 3))
    plot(ax)
    ax.set(title=r"$\rho$", xlabel=r"$\tau$", ylabel=r"$\rho(t)$")
    assert not [words for words in printed(figure) if "$" in words]
    assert ax.yaxis.label.get_visible() and ax.yaxis.label.get_rotation() == 90


@pytest.mark.parametrize("parse_math", [True, False])
def test_a_name_is_printed_as_it_is(parse_math):
    name = r"$a$ \$ $x^"
    with plt.rc_context({"text.parse_math": parse_math}):
        assert name in printed(show(Pattern(GLIDER, name=name)).figure)


@pytest.mark.parametrize(
    "make",
    [
        *FIGURES[:2],
        lambda p: gallery([p] * 4),
        lambda p: plot_history(history(p, 40)),
        lambda p: plot_history({f"A long label, number {n}": history(p, 4) for n in range(3)}),
    ],
)
def test_a_figure_for_one_column_of_a_journal_is_whole_and_legible(make):
    with plt.rc_context({"figure.figsize": (3.4, 2.6)}):
        figure = make(GLIDER)
        drawn(figure)
    whole = figure.get_tightbbox()
    assert figure.get_figwidth() == pytest.approx(3.4)
    assert figure.bbox_inches.contains(*whole.min) and figure.bbox_inches.contains(*whole.max)
    assert min(text.get_size() for text in figure.findobj(Text) if text.get_text()) >= 7
    assert min(ax.bbox.width for ax in figure.axes) > 0.9 * figure.dpi


@pytest.mark.parametrize("grid", [False, True])
def test_a_curve_has_a_grid_if_the_style_does(grid):
    with plt.rc_context({"axes.grid": grid}):
        ax = plot_history(history(GLIDER, 2), columns="population").axes[0]
    assert {line.get_visible() for line in ax.get_ygridlines()} == {grid}


def test_minor_labels_look_like_major_ones():
    ax = plot_history(history("r-pentomino", 9), log=True, columns="population").axes[0]
    labels = ax.get_yticklabels(which="both")
    assert any(label.get_text() for label in ax.get_yticklabels(minor=True))
    assert len({(label.get_color(), label.get_size()) for label in labels}) == 1


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.skipif(
    not any("CJK" in path for path in font_manager.findSystemFonts()), reason="no CJK font"
)
def test_chinese_japanese_and_korean_names_have_their_letters():
    for make in FIGURES:
        drawn(make(Pattern(GLIDER, name="滑翔机 グライダー 글라이더")))
    one, other = (animate(Pattern(GLIDER, name=name), 0)._repr_html_() for name in "滑翔")
    assert one.split("base64")[1] != other.split("base64")[1]


# What each kind of viewer sees of linear red, green and blue: Machado, Oliveira and Fernandes
# (2009), at full severity.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
SRGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def lab(color, vision="normal"):
    """CIE L*a*b*, from the definition of sRGB. A distance of about 2 can just be noticed."""
    rgb = np.array(to_rgb(color))
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = SRGB_TO_XYZ @ np.clip(VISIONS[vision] @ linear, 0, 1) / SRGB_TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def lightness(color):
    return lab(color)[0]


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_every_viewer_can_tell_the_states_apart(vision, dark):
    paper = colors.DARK.paper if dark else colors.LIGHT.paper
    inks = [on_dark if dark else on_light for on_light, on_dark in colors.STATES.values()]
    seen = {color: lab(color, vision) for color in [paper, *inks]}
    for a, b in itertools.combinations(seen, 2):
        assert np.linalg.norm(seen[a] - seen[b]) > 15, (a, b)


@pytest.mark.parametrize("color", shading.OVER_TIME)
@pytest.mark.parametrize("theme", [colors.LIGHT, colors.DARK], ids=["light", "dark"])
def test_a_legend_can_be_read_in_gray(color, theme):
    inks = [kind.dark if theme.dark else kind.light for kind in shading.kinds(color)]
    levels = sorted(map(lightness, [theme.paper, *inks]))
    assert min(b - a for a, b in itertools.pairwise(levels)) > 10
