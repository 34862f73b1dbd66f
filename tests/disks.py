"""A stand-in for a full disk that needs no privileges."""

import resource
from contextlib import contextmanager


@contextmanager
def files_limited_to(size):
    """A write that would take any file past `size` bytes fails, here and in child processes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
