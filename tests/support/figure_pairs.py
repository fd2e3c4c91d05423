"""Generated pairs of Plotly figures: those that a normal form accepts, and those just outside one.

Each function takes a seeded random.Random. The verdicts are model-labelled, and test_normal_forms.py has
plotly.js confirm them."""

import collections
import math
import statistics

from support.comparing import figure, typed

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Oak", "Pine"]
SAME, OUTSIDE = {}, {}


def pair(table):
    return lambda make: table.setdefault(make.__name__, make)


def counts(random, size=8):
    return random.sample(range(10, 99), size)


def other_order(random, size):
    order = list(range(size))
    while order == sorted(order):
        random.shuffle(order)
    return order


def moved(value, order):
    """The same trace with its points in that order."""
    if isinstance(value, dict):
        return {key: moved(member, order) for key, member in value.items()}
    return [value[i] for i in order] if isinstance(value, list) else value


def reordered(random, trace, **layout):
    size = len(next(value for value in trace.values() if isinstance(value, list)))
    return figure(trace, **layout), figure(moved(trace, other_order(random, size)), **layout)


def changed(trace, layout=None, **members):
    return figure(trace, **layout or {}), figure(trace | members, **layout or {})


def bars(random, **members):
    return {"type": "bar", "x": NAMES, "y": counts(random)} | members


def days(time=""):
    return [f"2024-03-{day:02}{time}" for day in range(3, 11)]


def markers(random, **members):
    return {"mode": "markers", "x": list(range(8)), "y": counts(random), "hovertext": NAMES} | members


def samples(random, top=30):
    return [random.randint(0, top) for _ in range(200)]


def counted(trace, key="x", into="y", **members):
    totals = collections.Counter(trace[key])
    return changed(trace, **{key: list(totals), into: list(totals.values())}, **members)


# Encoding


@pair(SAME)
def typed_array_or_list(random):
    trace = bars(random)
    return changed(trace, y=typed(trace["y"], random.choice(["i1", "u2", "i4", "f4", "f8"])))


@pair(SAME)
def nan_or_null(random):
    heights = counts(random)
    return changed(
        {"x": days(), "y": [*heights[:3], None, *heights[4:]]},
        y=typed([*heights[:3], math.nan, *heights[4:]]),
    )


@pair(SAME)
def grid_with_a_shape(random):
    grid = [counts(random, 3), counts(random, 3)]
    return changed({"type": "heatmap", "z": grid}, z=typed(grid))


@pair(OUTSIDE)
def grid_in_another_shape(random):
    cells = counts(random, 6)
    return changed(
        {"type": "heatmap", "z": typed([cells[:3], cells[3:]])}, z=typed([cells[:2], cells[2:4], cells[4:]])
    )


@pair(OUTSIDE)
def digits_for_numbers(random):
    trace = bars(random, x=[1, 2, 3, 5, 8, 13, 21, 34])
    return changed(trace, {"autotypenumbers": "strict"}, x=list(map(str, trace["x"])))


# Float noise


@pair(SAME)
def sums_in_another_order(random):
    parts = [[random.uniform(1, 99) for _ in range(50)] for _ in NAMES]
    return changed(
        bars(random, y=[float(sum(part[::-1])) * (1 + 1e-13) for part in parts]),
        y=list(map(math.fsum, parts)),
    )


@pair(SAME)
def a_speck_for_zero(random):
    heights = counts(random, 7)
    return changed(markers(random, y=[0, *heights]), y=[random.choice([-1, 1]) * 2**-48, *heights])


@pair(OUTSIDE)
def a_speck_on_a_log_axis(random):
    heights = counts(random, 7)
    return changed(markers(random, y=[1e-13, *heights]), {"yaxis": {"type": "log"}}, y=[1e-16, *heights])


@pair(OUTSIDE)
def one_more_in_ten_billion(random):
    heights = [10**10 + count for count in counts(random)]
    return changed(bars(random, y=heights, texttemplate="%{y:d}"), y=[heights[0] + 1, *heights[1:]])


# Dates


@pair(SAME)
def midnight_on_a_date_axis(random):
    time = random.choice(["T00:00:00", " 00:00", "T00:00:00.000000000", "T00:00:00+02:00"])
    return changed({"x": days(), "y": counts(random)}, x=days(time))


@pair(OUTSIDE)
def midnight_on_a_category_axis(random):
    return changed(bars(random, x=days()), {"xaxis": {"type": "category"}}, x=days("T00:00:00"))


@pair(OUTSIDE)
def midnight_as_text(random):
    return changed(bars(random, x=days(), text=days()), text=days("T00:00:00"))


@pair(OUTSIDE)
def noon(random):
    return changed(bars(random, x=days()), x=days("T12:00:00"))


# Order


@pair(SAME)
def markers_apart(random):
    return reordered(random, markers(random, marker={"color": counts(random), "size": 12}))


@pair(OUTSIDE)
def a_line(random):
    trace = markers(random, mode=random.choice(["lines", "lines+markers"]))
    return figure(trace), figure(moved(trace, [0, 2, 1, 4, 3, 6, 5, 7]))


@pair(OUTSIDE)
def markers_on_each_other(random):
    marker = {"color": ["red", "blue", "green"], "size": [60, 20, 20], "opacity": 1}
    trace = {"mode": "markers", "x": [1, 1.01, 5], "y": [2, 2, random.randint(4, 9)], "marker": marker}
    return figure(trace), figure(moved(trace, [1, 0, 2]))


@pair(OUTSIDE)
def markers_on_a_free_category_axis(random):
    return reordered(random, markers(random, x=NAMES))


@pair(OUTSIDE)
def sizes_left_behind(random):
    trace = markers(random, marker={"size": counts(random)})
    return figure(trace), figure(moved(trace, other_order(random, 8)) | {"marker": trace["marker"]})


@pair(SAME)
def bars_on_a_number_or_date_axis(random):
    return reordered(random, bars(random, x=random.choice([days(), counts(random)]), text=NAMES))


@pair(SAME)
def bars_in_a_given_order(random):
    rule = random.choice(["category descending", "total ascending", "array"])
    return reordered(random, bars(random), xaxis={"categoryorder": rule, "categoryarray": NAMES[::-1]})


@pair(OUTSIDE)
def bars_on_a_free_category_axis(random):
    return reordered(random, bars(random))


@pair(OUTSIDE)
def bars_that_tie_in_their_total(random):
    return reordered(random, bars(random, y=[5] * 8), xaxis={"categoryorder": "total descending"})


@pair(OUTSIDE)
def bars_that_share_a_place(random):
    trace = {"type": "bar", "x": [1, 1], "y": counts(random, 2), "marker": {"color": ["red", "blue"]}}
    return reordered(random, trace, barmode="stack")


@pair(SAME)
def samples_of_a_histogram_or_box(random):
    return reordered(random, {"type": random.choice(["histogram", "box", "violin"]), "y": samples(random)})


@pair(SAME)
def cells_in_three_columns(random):
    return reordered(
        random, {"type": "heatmap", "x": [1, 2] * 4, "y": sorted([1, 2, 3, 4] * 2), "z": counts(random)}
    )


@pair(OUTSIDE)
def rows_of_a_square_grid(random):
    return reordered(
        random, {"type": "heatmap", "x": [1, 2], "y": [1, 2], "z": [counts(random, 2), counts(random, 2)]}
    )


@pair(OUTSIDE)
def a_slice_that_is_named_by_its_index(random):
    trace = {"type": "pie", "labels": ["", *NAMES[1:]], "values": counts(random)}
    return figure(trace), figure(moved(trace, [*range(1, 8), 0]))


@pair(SAME)
def slices(random):
    return reordered(random, {"type": "pie", "labels": NAMES, "values": counts(random)})


@pair(SAME)
def tiles(random):
    leaves = counts(random, 6)
    tree = {
        "labels": NAMES,
        "parents": ["", "", *NAMES[:2] * 3],
        "values": [sum(leaves[::2]), sum(leaves[1::2]) + 1000, *leaves],
    }
    return reordered(
        random, {"type": random.choice(["treemap", "sunburst"]), "branchvalues": "total", **tree}
    )


@pair(OUTSIDE)
def slices_that_tie(random):
    return reordered(random, {"type": "pie", "labels": NAMES, "values": [4] * 8})


@pair(OUTSIDE)
def slices_left_unsorted(random):
    return reordered(random, {"type": "pie", "labels": NAMES, "values": counts(random), "sort": False})


@pair(OUTSIDE)
def see_through_markers_of_other_colours(random):
    marker = {"color": ["red", "blue", "green"], "size": 30, "opacity": 0.7}
    trace = {"mode": "markers", "x": [1, 1.05, 5], "y": [2, 2, random.randint(4, 9)], "marker": marker}
    return figure(trace), figure(moved(trace, [1, 0, 2]))


@pair(OUTSIDE)
def the_first_colour_in_a_legend(random):
    trace = bars(random, x=list(range(8)), marker={"color": ["red", *["blue"] * 7]}, showlegend=True)
    return figure(trace), figure(moved(trace, [*range(1, 8), 0]))


@pair(SAME)
def rows_without_a_value(random):
    trace = random.choice([{"type": "box"}, {"type": "violin"}, {"mode": "markers"}])
    trace |= {"x": NAMES[:2] * 4, "y": counts(random)}
    return changed(trace, x=trace["x"] + NAMES[:2], y=typed([*trace["y"], math.nan, math.inf]))


@pair(OUTSIDE)
def a_row_without_a_value_that_stretches_an_axis(random):
    trace = {"mode": "markers", "x": list(range(8)), "y": counts(random)}
    return changed(trace, x=[*trace["x"], 30], y=[*trace["y"], None])


@pair(OUTSIDE)
def infinity_in_a_label(random):
    return changed(
        bars(random, text=typed([math.inf] * 8)), text=typed([random.choice([-math.inf, math.nan])] * 8)
    )


@pair(OUTSIDE)
def two_small_results(random):
    heights = counts(random, 7)
    printed = bars(random, y=[3.1e-13, *heights], texttemplate="%{y:.1e}", textposition="outside")
    return changed(printed, y=[7.1e-15, *heights])


# Counted rows


@pair(SAME)
def counted_into_given_bins(random):
    rows = [value / 4 for value in samples(random)]
    return counted(
        {"type": "histogram", "x": rows, "xbins": {"start": 0, "size": 1.5}, "histnorm": "percent"},
        histfunc="sum",
    )


@pair(SAME)
def counted_whole_numbers(random):
    bins = random.choice([{"nbinsx": random.randint(3, 60)}, {"xbins": {"size": random.choice([1, 2, 5])}}])
    return counted({"type": "histogram", "x": samples(random, 90), **bins}, histfunc="sum")


@pair(SAME)
def counted_categories(random):
    return counted(
        {"type": "histogram", "y": random.choices(NAMES, k=99)}, "y", "x", histfunc="sum", orientation="h"
    )


@pair(SAME)
def counted_slices(random):
    return counted({"type": "pie", "labels": random.choices(NAMES, k=99)}, "labels", "values")


def gathered(random, function, **members):
    """Signed and missing values by name, and then one row for each name."""
    groups = {name: [random.uniform(-50, 90) for _ in range(random.randint(1, 9))] for name in NAMES}
    rows = [(name, value) for name in NAMES for value in (*groups[name], None)]
    gather = {"sum": sum, "min": min, "max": max, "avg": statistics.fmean}[function]
    trace = {"type": "histogram", "histfunc": function, "x": [x for x, _ in rows], "y": [y for _, y in rows]}
    return changed(trace | members, x=NAMES, y=list(map(gather, groups.values())))


@pair(SAME)
def summed_beforehand(random):
    return tuple(
        chart | {"layout": {"xaxis": {"categoryorder": "total descending"}}}
        for chart in gathered(random, "sum")
    )


@pair(SAME)
def averaged_beforehand(random):
    return gathered(random, "avg")


@pair(SAME)
def extremes_taken_beforehand(random):
    return gathered(random, random.choice(["min", "max"]))


@pair(OUTSIDE)
def an_average_of_averages(random):
    return gathered(random, "avg", xbins={"size": 4})


@pair(SAME)
def counted_in_two_dimensions(random):
    trace = {"type": "histogram2d", "x": samples(random), "y": random.choices(NAMES, k=200), "nbinsx": 9}
    cells = collections.Counter(zip(trace["x"], trace["y"], strict=True))
    x, y = map(list, zip(*cells, strict=True))
    return changed(trace, x=x, y=y, z=list(cells.values()), histfunc="sum")


@pair(OUTSIDE)
def counted_into_automatic_cells(random):
    x, y = samples(random), samples(random)
    trace = {"type": "histogram2d", "x": x * 99, "y": y * 99, "nbinsx": 9}
    return changed(trace, x=x, y=y, z=[99] * 200, histfunc="sum")


@pair(OUTSIDE)
def counted_into_automatic_bins(random):
    return counted({"type": "histogram", "x": samples(random) * 20}, histfunc="sum")


@pair(OUTSIDE)
def counts_that_are_not_summed(random):
    return counted({"type": "histogram", "x": samples(random), "xbins": {"start": 0, "size": 5}})


@pair(OUTSIDE)
def counted_strings_of_digits(random):
    return counted({"type": "histogram", "x": list(map(str, samples(random) * 20))}, histfunc="sum")
