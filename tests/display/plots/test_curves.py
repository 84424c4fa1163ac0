import io
import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from lifekit import Pattern, PatternError, history, plot_history
from tests.display.plots.looking import GLIDER, HOSTILE, drawn, printed


def test_the_curves_of_the_r_pentomino():
    left, right = plot_history(history("r-pentomino", 1200)).axes
    (population,) = left.lines
    assert population.get_xydata()[821].tolist() == [821, 319]
    assert [text.get_text() for text in left.texts] == ["319 at 821"]
    assert {line.get_label(): line.get_ydata()[-1] for line in right.lines} == {
        "width": 549,
        "height": 573,
    }


def test_several_tables_share_the_axes_and_labels_stay_text():
    figure = plot_history(
        {HOSTILE: history(GLIDER, 8), "_b": history("block", 4), 3: history([], 2)}
    )
    assert {"$x^$ <script> [31m", "_b", "3"} <= printed(figure)
    assert [line.get_ydata()[0] for line in figure.axes[0].lines] == [5, 4, 0]
    assert [line.get_ydata()[0] for line in figure.axes[1].lines] == [9, 4, 0]


@pytest.mark.parametrize("log", [False, True])
def test_exact_columns_plot(log):
    table = history("gosper-glider-gun", [0, 10**6, 10**30])
    assert table["population"].dtype == object
    figure = plot_history(table, log=log)
    drawn(figure)
    ax = figure.axes[0]
    assert ax.lines[0].get_xydata()[-1] == pytest.approx([1e30, 1e30 / 6])
    assert ax.get_xscale() == ax.get_yscale() == ("log" if log else "linear")


@pytest.mark.parametrize("log", [False, True])
def test_numbers_past_floats_plot(log):
    figure = plot_history({"far": history(GLIDER | Pattern([(10**200, 10**200)]), [0])}, log=log)
    drawn(figure)
    ax = figure.axes[1]
    (area,) = ax.lines[0].get_ydata()
    assert math.isfinite(area)
    assert ax.yaxis.get_major_formatter()(area) == "10⁴⁰⁰"


def test_close_generations_far_away_stay_apart():
    ax = plot_history(history("block", range(10**30, 10**30 + 3))).axes[0]
    assert list(ax.lines[0].get_xdata()) == [0, 1, 2]
    assert ax.get_xlabel() == "generation − 10³⁰"


@pytest.mark.slow
@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")
@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(("cells", "generations"), [([], 5), ([(0, 0)], 5), (GLIDER, 0)])
def test_next_to_nothing_plots_without_a_warning(cells, generations, log):
    figure = plot_history(history(cells, generations), log=log)
    drawn(figure)
    assert len(figure.axes[0].lines[0].get_xdata()) == generations + 1


def test_a_table_read_back_from_csv():
    table = pd.read_csv(io.StringIO(history(GLIDER, [0, 10, 50]).to_csv()))
    assert list(plot_history(table).axes[0].lines[0].get_xdata()) == [0, 10, 50]


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ("glider", r"plot_history\(history\("),
        ({}, "label: table"),
        ([], "no tables"),
        ({"a": GLIDER}, "table that history returns"),
        (history(GLIDER, 2)["population"], "one column"),
        (history(GLIDER, 2)[["population"]], "no column 'width'"),
        (pd.concat({"a": history(GLIDER, 2)}), "label: table"),
        (history(GLIDER, 2).astype(str), "must be numbers"),
        (history(GLIDER, 2).iloc[:0], "no rows"),
    ],
)
def test_mistakes_get_advice(table, advice):
    with pytest.raises(PatternError, match=advice):
        plot_history(table)


def table_of(population, first=0):
    return pd.DataFrame({"population": population}, range(first, first + len(population)))


def test_each_column_gets_a_panel():
    table = history(GLIDER, 8)
    births, density, left = plot_history(table, columns=["births", "density", "min_x"]).axes
    assert [ax.get_title() for ax in (births, density, left)] == ["Births", "Density", "min_x"]
    np.testing.assert_array_equal(births.lines[0].get_ydata(), [math.nan] + [2] * 8)
    assert density.lines[0].get_ydata() == pytest.approx([5 / 9] * 9)
    assert len(np.unique([t.get_text() for t in density.get_yticklabels()])) > 3
    assert plot_history(history(GLIDER.shift(-9, 0), 8), columns="min_x").axes[0].get_ylim()[0] < -9


def test_on_a_bounded_grid_the_second_panel_is_the_grids_density():
    torus, walls = (history(GLIDER.with_rule(f"B3/S23:{kind}10,10"), 4) for kind in "TP")
    for given in torus, walls[1:], [torus, walls], {"torus": torus, "walls": walls}:
        ax = plot_history(given).axes[1]
        assert (ax.get_title(), ax.get_ylabel()) == ("Density", "share of the grid")
        assert ax.lines[0].get_ydata()[-1] == 5 / 100
    mixed = {"torus": torus, "plane": history(GLIDER, 4)}
    assert plot_history(mixed).axes[1].get_title() == "Bounding box"


def test_a_y_label_claims_only_what_is_known():
    table = history(GLIDER, 4).assign(mine=1.5)
    from_file = pd.read_csv(io.StringIO(table.to_csv()))
    cases = [(table, "density"), (from_file, "density"), (table, "mine")]
    labels = [plot_history(each, columns=name).axes[0].get_ylabel() for each, name in cases]
    assert labels == ["share of the bounding box", "share alive", "mine"]


def test_ones_own_axes_take_a_panel_each_or_all_the_columns():
    table = history(GLIDER, 8)
    figure, axes = plt.subplots(2, 2)
    assert plot_history(table, ax=axes[0]) is figure
    assert [ax.get_title() for ax in axes[0]] == ["Population", "Bounding box"]
    plot_history(table, columns=["births", "deaths"], ax=axes[1, 0])
    assert [text.get_text() for text in axes[1, 0].get_legend().texts] == ["births", "deaths"]
    for each in table_of([900, 0]), table:
        plot_history(each, ax=axes[1, 1])
    assert len({line.get_color() for line in axes[1, 1].lines}) == 2
    assert axes[1, 1].get_ylim()[0] == 0 and axes[1, 1].get_ylim()[1] > 900
    assert len(plt.get_fignums()) == 1


def test_an_ensemble_has_numpys_median_and_percentiles_of_the_runs_that_reach_each_row():
    rows = np.random.default_rng(1).integers(0, 1000, (21, 50)).astype(float)
    rows[:5, 30:] = np.nan
    figure = plot_history([table_of(row).dropna() for row in rows], columns="population")
    (ax,), (low, middle, high) = figure.axes, np.nanpercentile(rows, [10, 50, 90], axis=0)
    assert len(ax.lines) == 22
    assert ax.lines[-1].get_ydata() == pytest.approx(middle)
    band = pd.DataFrame(ax.collections[0].get_paths()[0].vertices).groupby(0)[1]
    assert band.min().tolist() == pytest.approx(low)
    assert band.max().tolist() == pytest.approx(high)
    words = [text.get_text() for text in figure.legends[0].texts]
    assert words == ["21 runs", "median", "10th to 90th percentile"]


@pytest.mark.parametrize("log", [False, True])
def test_a_long_curve_keeps_every_peak_and_dip_in_any_view(log):
    population = np.full(10**6, 1000)
    spikes = {7: 1500, 123_457: 2000, 500_001: 300, 500_004: 1800, 999_999: 1700}
    population[list(spikes)] = list(spikes.values())
    (ax,) = plot_history(table_of(population), columns="population", log=log).axes

    def inked(point):
        x, y = ax.transData.transform(point).round().astype(int)
        red, _, blue = drawn(ax.figure).transpose(2, 0, 1)[:, -y - 2 : -y + 2, x - 2 : x + 2]
        return (blue - red).max() > 100

    drawn(ax.figure)
    assert all(map(inked, spikes.items()))
    assert not inked((800_000, 1500))
    ax.set_xlim(500_000, 500_010)
    drawn(ax.figure)
    assert inked((500_004, 1800)) and inked((500_003, 1000)) and not inked((500_002, 1800))


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"columns": ["birth"]}, "from: population, births"),
        ({"columns": []}, "list of names"),
        ({"columns": 3.5}, "list of names"),
        ({"columns": "births"}, "every generation"),
        ({"ax": "left"}, "subplots"),
        ({"ax": Figure().subplots(1, 3)}, "3 Axes, but the plot has 2"),
    ],
)
def test_mistaken_options_get_advice_and_leave_no_blank_figure(options, advice):
    with pytest.raises(PatternError, match=advice):
        plot_history(history(GLIDER, [0, 10]), **options)
    assert not plt.get_fignums()
