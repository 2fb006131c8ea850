"""Parallel primitives for NumPy, CuPy, PyTorch and JAX arrays. Each call runs where its first array is."""

from lanework._elementwise import copy, fill, for_each, gather, replace, replace_if, scatter, sequence, transform
from lanework._native import CompileError, DataError, release, version, wait
from lanework._searches import bincount, histogram, is_sorted, lower_bound, upper_bound
from lanework._selections import partition, reduce_by_key, run_length_encode, select, unique
from lanework._sorts import argsort, merge, merge_by_key, sort, sort_by_key, top_k
from lanework._sweeps import (
    adjacent_difference,
    all_of,
    any_of,
    argmax,
    argmin,
    count_if,
    exclusive_scan,
    find_if,
    inclusive_scan,
    reduce,
)

__version__ = version
__all__ = [
    "CompileError",
    "DataError",
    "adjacent_difference",
    "all_of",
    "any_of",
    "argmax",
    "argmin",
    "argsort",
    "bincount",
    "copy",
    "count_if",
    "exclusive_scan",
    "fill",
    "find_if",
    "for_each",
    "gather",
    "histogram",
    "inclusive_scan",
    "is_sorted",
    "lower_bound",
    "merge",
    "merge_by_key",
    "partition",
    "reduce",
    "reduce_by_key",
    "release",
    "replace",
    "replace_if",
    "run_length_encode",
    "scatter",
    "select",
    "sequence",
    "sort",
    "sort_by_key",
    "top_k",
    "transform",
    "unique",
    "upper_bound",
    "wait",
]
