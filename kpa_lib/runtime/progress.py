"""The one loop over independent pieces of work."""

from collections.abc import Callable, Iterator, Sequence


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], label: str, threads: int | None = None
) -> Iterator[Result]:
    """`work(item)` for each item, in order, with a progress bar once it takes a while.

    Items run one after another, or in `threads` threads, unless the user has chosen a backend with
    `joblib.parallel_config`.
    """
    if len(items) <= 1:
        yield from map(work, items)
        return
    from joblib.parallel import Parallel, delayed, get_active_backend
    from tqdm import tqdm

    streams = get_active_backend()[0].supports_return_generator  # The multiprocessing backend does not.
    prefer = "threads" if threads else None
    parallel = Parallel(threads, return_as="generator" if streams else "list", prefer=prefer)
    results = parallel(delayed(work)(item) for item in items)
    yield from tqdm(results, label, len(items), leave=False, delay=2, mininterval=1)
