"""Notes whether the matplotlib charts that a script saves draw any value, which their pixels do not say."""

import functools
import importlib
import sys
from collections.abc import Iterator
from typing import Any

saved: list[bool] = []  # for each chart, whether it draws a value


def coordinates(axes: Any) -> Iterator[Any]:
    """Each array holds one point in each row. Rules and bands across the axes are not in data units."""
    for line in axes.lines:
        if line.get_transform() is axes.transData:
            yield line.get_xydata()
    for patch in axes.patches:
        if patch.get_data_transform() is axes.transData:
            yield patch.get_patch_transform().transform(patch.get_path().vertices).reshape(1, -1)
    for image in axes.images:
        yield image.get_array().reshape(-1, 1)
    for marks in axes.collections:
        if marks.get_offset_transform() is axes.transData:
            yield marks.get_offsets()
        elif marks.get_array() is not None:
            yield marks.get_array().reshape(-1, 1)
        else:
            yield from (path.vertices for path in marks.get_paths())


def draws_value(axes: Any) -> bool:
    numpy = importlib.import_module("numpy")
    for points in coordinates(axes):
        finite = numpy.isfinite(numpy.ma.filled(numpy.ma.asarray(points, dtype=float), numpy.nan))
        if finite.size and finite.all(axis=1).any():
            return True
    return bool(axes.tables) or any(map(draws_value, axes.child_axes))


def note(figure: Any) -> None:
    """A figure that hides its axes and has no marks is a card of text, not a chart."""
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    drawn = any(map(draws_value, panels))
    if drawn or any(axes.axison and axes.get_frame_on() for axes in panels):
        saved.append(drawn)


@functools.cache
def watch() -> None:
    """Call it once matplotlib is imported. A user's own interpreter may lack it."""
    if not (module := sys.modules.get("matplotlib.figure")):
        return
    save = module.Figure.savefig

    @functools.wraps(save)
    def save_and_note(figure: Any, *args: Any, **keywords: Any) -> Any:
        result = save(figure, *args, **keywords)
        try:
            note(figure)
        except Exception:
            # An artist that cannot be looked into must neither fail the script nor count as blank.
            saved.append(True)
        return result

    module.Figure.savefig = save_and_note
