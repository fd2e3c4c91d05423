"""Makes altered copies of a trial's inputs, inside the jail and before its script starts."""

from typing import Any


def apply(variation: Any, data_dir: str, temporary_dir: str) -> str:
    """Returns the folder that the script is to have as DATA_DIR."""
    return data_dir
