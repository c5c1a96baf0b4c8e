import gc

import numpy as np

from textsim.runtime.jit import compiled_if_large


def square(value):
    return value * value


def sum_of_squares(values):
    total = 0
    for value in values:
        total += square(value)
    return total


def test_the_twin_takes_over_once_small_calls_add_up():
    chosen = [compiled_if_large(sum_of_squares, 4, large=10) for _ in range(4)]
    assert [function is sum_of_squares for function in chosen] == [True, True, False, False]
    assert [function(np.arange(4)) for function in chosen] == [14] * 4


def test_the_garbage_collector_is_left_as_it_was_by_compiling():
    def doubled(value):
        return 2 * value

    doubled.__module__ = "textsim.runtime.arrays"  # only textsim's own kernels pause it
    assert compiled_if_large(doubled, 1, large=0)(4) == 8
    assert gc.isenabled()
