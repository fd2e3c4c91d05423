"""Notes whether the matplotlib charts that a script saves draw any value, which their pixels do not say."""

import functools
import importlib
import sys
from collections.abc import Iterator
from typing import Any

saved: list[bool] = []  # for each chart, whether it draws a value


def marks(axes: Any) -> Iterator[Any]:
    """Yields an array for each line, bar, image or set of markers, with one point in each row.

    It leaves out rules and bands that span the axes, such as axhline(), which are not placed in data units.
    """
    for line in axes.lines:
        if line.get_transform().contains_branch(axes.transData):
            yield line.get_xydata()
    for patch in axes.patches:
        if patch.get_data_transform().contains_branch(axes.transData):
            yield patch.get_patch_transform().transform(patch.get_path().vertices)
    for image in axes.images:
        yield image.get_array().reshape(-1, 1)
    for collection in axes.collections:
        if collection.get_offset_transform().contains_branch(axes.transData):
            yield collection.get_offsets()
        elif collection.get_array() is not None:
            yield collection.get_array().reshape(-1, 1)
        else:
            yield from (path.vertices for path in collection.get_paths())


def has_point(points: Any) -> bool:
    numpy = importlib.import_module("numpy")
    finite = numpy.isfinite(numpy.ma.filled(numpy.ma.asarray(points, dtype=float), numpy.nan))
    return bool(finite.size and finite.all(axis=1).any())


def has_marks(axes: Any) -> bool:
    """Whether the script asked for any marks, even from no rows or from missing values."""
    return bool(axes.containers or axes.collections or list(marks(axes)))


def draws_value(axes: Any) -> bool:
    if any(map(has_point, marks(axes))) or axes.tables or any(map(draws_value, axes.child_axes)):
        return True
    # Beside marks, rules and bands are decoration. Without marks they are the chart, as in a timeline.
    return not has_marks(axes) and bool(axes.lines or axes.patches)


def is_chart(axes: Any) -> bool:
    """A panel is a card of text, and no chart, if its axes are hidden or if text is all that it holds."""
    return bool(axes.axison and axes.get_frame_on() and (has_marks(axes) or not axes.texts))


def note(figure: Any) -> None:
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    drawn = any(map(draws_value, panels))
    if drawn or any(map(is_chart, panels)):
        saved.append(drawn)


@functools.cache
def watch() -> None:
    """Wraps Figure.savefig(). It does nothing unless matplotlib is imported, which a runtime may lack."""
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
