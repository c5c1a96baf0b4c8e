"""Steps on threads."""

from contextvars import ContextVar

import pytest

from textsim.runtime.work import ahead


def test_items_made_ahead_keep_their_order_their_context_and_their_error():
    setting = ContextVar("setting", default="unset")

    def items():
        yield from range(10)
        yield setting.get()
        raise OSError("cut off")

    setting.set("set")
    taken = []
    with pytest.raises(OSError, match="cut off"):
        taken.extend(ahead(items()))
    assert taken == [*range(10), "set"]
