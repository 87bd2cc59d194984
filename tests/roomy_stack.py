"""A pytest plugin that gives each test one large block of Python's frame stack.

CPython allocates that stack 16 kB at a time, and frees a block as soon as it is empty. A loop that happens to
call across the edge of a block pays for two system calls and a page fault each time, which can double its
time. A frame that claims 512 kB gets a block of 1 MB, and the frames of the test fit in the other half.
"""

from functools import partial

import pytest


def _with_room(run):
    return run()


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**16)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    item.runtest = partial(_with_room, item.runtest)
