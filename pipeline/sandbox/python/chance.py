"""Makes a script's randomness follow from its trial's seed, and notes where the script first draws on it.

Under seed 0, a seed that the script gives yields its usual numbers. Under any other it yields different ones,
so that a second trial shows what rests on chance."""

import _random
import functools
import importlib
import inspect
import os
import random
import tempfile
import uuid
from collections.abc import Callable
from typing import Any

SCRIPT = "script.py"
# A draw made for these shows in no report: a library that is being imported, and a temporary file's name.
HOUSEKEEPING = ("<frozen importlib._bootstrap>", tempfile.__file__)
NOT_DRAWS = ("seed", "get_state", "set_state", "spawn")

trial_seed = 0
first_line: int | None = None  # None until there is a draw, and 0 if no line of the script led to it
seed_as_usual = random.Random.seed


class Unwatched(random.Random):
    """For Assay's own numbers."""

    getrandbits = _random.Random.getrandbits
    seed = seed_as_usual


entropy = Unwatched()


def note_draw() -> None:
    global first_line
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename != SCRIPT:
        if frame.f_code.co_filename in HOUSEKEEPING or frame.f_code is unnoted.__code__:
            return
        frame = frame.f_back
    first_line = frame.f_lineno if frame else 0


def noted(draw: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(draw)
    def note_and_draw(*args: Any, **keywords: Any) -> Any:
        if first_line is None:
            note_draw()
        return draw(*args, **keywords)

    return note_and_draw


def unnoted(make: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    """Making a generator takes entropy, but only drawing from it can change a report."""
    return make(*args, **keywords)


def watch_python() -> None:
    def seed_again(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_usual(self, entropy.getrandbits(128) if a is None else a, version)
        if trial_seed and a is not None:
            seed_as_usual(self, f"{trial_seed} {_random.Random.getrandbits(self, 128)}")

    module: Any = random
    module.Random.seed = seed_again
    # Every other method draws through these two.
    module.Random.random = noted(_random.Random.random)
    module.Random.getrandbits = noted(_random.Random.getrandbits)
    for name in ("seed", "random", "getrandbits"):
        setattr(module, name, getattr(module._inst, name))
    # numpy's unseeded generators and the module `secrets` draw on these.
    os.urandom = module._urandom = noted(entropy.randbytes)


def divert(bits: Any) -> None:
    """Moves one of numpy's bit generators to a stream that also depends on the trial's seed."""
    if trial_seed:
        bits.state = type(bits)([abs(trial_seed), *map(int, bits.random_raw(4))]).state


def watched_class(base: Any, bits_attribute: str) -> Any:
    """numpy's classes cannot be changed, so a subclass takes the place of each."""

    class StandsForBase(type):
        def __instancecheck__(cls, instance: Any) -> bool:
            return isinstance(instance, base) if cls is watched else super().__instancecheck__(instance)

    def diverting(method: Callable[..., None]) -> Callable[..., None]:
        def seed_and_divert(self: Any, *args: Any, **keywords: Any) -> None:
            unnoted(method, self, *args, **keywords)
            divert(getattr(self, bits_attribute))

        return seed_and_divert

    public = {name: member for name, member in vars(base).items() if name[0] != "_" and callable(member)}
    members = {name: noted(member) for name, member in public.items() if name not in NOT_DRAWS}
    members |= {name: diverting(getattr(base, name)) for name in ("__init__", "seed") if hasattr(base, name)}
    watched: Any = StandsForBase(base.__name__, (base,), {**members, "__module__": base.__module__})
    return watched


def watch_numpy() -> None:
    module: Any = importlib.import_module("numpy.random")
    usual_rng, usual_state = module.default_rng, module.mtrand._rand
    module.Generator = watched_class(module.Generator, "bit_generator")
    module.RandomState = watched_class(module.RandomState, "_bit_generator")

    def default_rng(seed: Any = None) -> Any:
        made = unnoted(usual_rng, seed)
        return made if made is seed else module.Generator(made.bit_generator)

    module.default_rng = default_rng
    # np.random.rand and the like are methods of this one generator, which scipy also uses.
    state = module.mtrand._rand = module.RandomState()
    for name, member in list(vars(module).items()):
        if getattr(member, "__self__", None) is usual_state:
            setattr(module, name, getattr(state, member.__name__))


def watch() -> None:
    """Call it once, before importing the libraries that keep references to numpy's generators."""
    watch_python()
    watch_numpy()


def seed(number: int) -> None:
    """UUIDs are the same under every seed, since they name plotly's divs."""
    global trial_seed, first_line
    trial_seed = 0
    entropy.seed(f"entropy {number}")
    random.seed(number)
    importlib.import_module("numpy.random").seed(number)
    names = Unwatched("uuid")
    uuid.uuid4 = lambda: uuid.UUID(int=names.getrandbits(128), version=4)
    trial_seed, first_line = number, None
