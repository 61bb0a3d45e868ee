"""How many cores there are to use, and keeping NumPy's own threads to them."""

import os
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def cores() -> int:
    chosen = os.environ.get("SUGGESTMINE_THREADS", "")
    if chosen.isdigit() and int(chosen):
        return int(chosen)
    from joblib import cpu_count  # unlike the standard library's, it obeys a container's quota

    return cpu_count()


def numpy_threads(most: int) -> AbstractContextManager[object]:
    blas = _blas()
    return blas.limit(limits=min([most, *(own["num_threads"] for own in blas.info())]))


@cache
def _blas() -> ThreadpoolController:
    """Finding it scans every loaded library, so that is done once."""
    return ThreadpoolController().select(user_api="blas")
