"""Every algorithm against NumPy. Arrays come from a seed, so that large ones are drawn too."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lanework as lw

DTYPES = st.sampled_from(["int32", "float64"])
LENGTHS = st.sampled_from([0, 1, 2, 33, 1000, 70001])
SHAPES = st.sampled_from([(0,), (1,), (1000,), (70001,), (0, 3), (3, 0), (1, 5), (5, 1), (7, 300), (2, 3, 4)])


@st.composite
def arrays(draw, shapes=SHAPES, dtypes=DTYPES, has_nans=True):
    """Small whole numbers, so that there are ties, and sums are exact."""
    random = np.random.default_rng(draw(st.integers(0, 1 << 30)))
    spread = draw(st.sampled_from([2, 50]))
    array = random.integers(-spread, spread, draw(shapes)).astype(draw(dtypes))
    if has_nans and array.dtype.kind == "f" and draw(st.booleans()):
        array[random.random(array.shape) < 0.1] = np.nan
    return array


@st.composite
def along_axes(draw, **options):
    array = draw(arrays(**options))
    return array, draw(st.none() | st.integers(-array.ndim, array.ndim - 1))


def vectors(**options):
    return arrays(LENGTHS, **options)


def offsets_in(data, length):
    return np.sort(np.array(data.draw(st.lists(st.integers(0, length), min_size=4, max_size=4))))


def runs_of(keys):
    return np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])


@given(a=arrays())
def test_replace_copy_and_transform(on, a):
    given_array = on.put(a)
    on.expect(lw.replace(given_array, 1, -7), np.where(a == 1, -7, a))
    on.expect(lw.replace_if(given_array, "x < lo", 0, lo=3), np.where(a < 3, 0, a))
    on.expect(lw.replace_if(given_array, "x", 9, stencil=on.put(a > 0)), np.where(a > 0, 9, a))
    on.expect(lw.copy(given_array), a)
    on.expect(lw.transform(given_array, "x * k + i", k=2), (a * 2 + np.arange(a.size).reshape(a.shape)).astype(a.dtype))
    on.expect(given_array, a)


@given(a=arrays())
def test_fill_sequence_and_for_each(mutable, a):
    out = mutable.put(a)
    assert lw.fill(out, 5) is out
    mutable.expect(out, np.full_like(a, 5))
    counted = (10 - 2 * np.arange(a.size, dtype=a.dtype)).reshape(a.shape)
    mutable.expect(lw.sequence(out, 10, -2), counted)
    lw.for_each(a.size, "sums[i] += k * other[i]", k=3, sums=out, other=mutable.put(a))
    mutable.expect(out, counted + 3 * a)


@given(a=vectors(), seed=st.integers(0, 99))
def test_gather_and_scatter(on, a, seed):
    order = np.random.default_rng(seed).permutation(len(a))
    on.expect(lw.gather(on.put(a), on.put(order[::2])), a[order[::2]])
    on.expect(
        lw.gather(on.put(a), on.put(order), stencil=on.put(order % 2 == 0)), np.where(order % 2 == 0, a[order], 0)
    )
    on.expect(lw.scatter(on.put(a), on.put(order)), a[np.argsort(order)])
    on.expect(lw.scatter(on.put(a), on.put(order + 1), size=len(a) + 1), np.insert(a[np.argsort(order)], 0, 0))


@given(case=along_axes())
def test_reductions(on, case):
    a, axis = case
    on.expect(lw.reduce(on.put(a), axis=axis), a.sum(axis))
    on.expect(lw.reduce(on.put(a), "max", axis=axis, init=-9), a.max(axis, initial=-9))
    on.expect(lw.reduce(on.put(a), map="x * x", axis=axis), (a * a).sum(axis))
    if (a.size if axis is None else a.shape[axis]) > 0:
        on.expect(lw.argmin(on.put(a), axis=axis), a.argmin(axis))
        on.expect(lw.argmax(on.put(a), axis=axis), a.argmax(axis))


@given(a=arrays(), limit=st.sampled_from([-60, 0, 48]))
def test_predicates(on, a, limit):
    hits = a > limit
    on.expect(lw.count_if(on.put(a), "x > limit", limit=limit), hits.sum())
    on.expect(lw.any_of(on.put(a), "x > limit", limit=limit), hits.any())
    on.expect(lw.all_of(on.put(hits)), hits.all())
    on.expect(lw.find_if(on.put(hits)), np.append(hits, True).argmax())


@given(case=along_axes())
def test_scans(on, case):
    a, axis = case
    on.expect(lw.inclusive_scan(on.put(a), axis=axis), a.cumsum(axis))
    line, axis = (a.ravel(), -1) if axis is None else (a, axis)
    on.expect(
        lw.inclusive_scan(on.put(line), "max", axis=axis, reverse=True),
        np.flip(np.maximum.accumulate(np.flip(line, axis), axis), axis),
    )
    before = np.delete(np.insert(line, 0, 4, axis).cumsum(axis), -1, axis)
    on.expect(lw.exclusive_scan(on.put(line), axis=axis, init=4), before)
    on.expect(lw.adjacent_difference(on.put(line), axis=axis), np.diff(line, axis=axis, prepend=a.dtype.type(0)))


@given(a=vectors(dtypes=st.just("int32")))
def test_a_scan_keeps_its_operands_in_order(on, a):
    last_set = np.maximum.accumulate(np.where(a != 0, np.arange(len(a)), 0))
    on.expect(lw.inclusive_scan(on.put(a), "b ? b : a"), a[last_set])


@given(a=vectors(dtypes=st.just("float64")), data=st.data())
def test_segments(on, a, data):
    offsets = offsets_in(data, len(a))
    parts = [slice(*ends) for ends in zip(offsets, offsets[1:], strict=False)]
    scanned, order = a.copy(), np.arange(len(a))
    for part in parts:
        scanned[part], order[part] = a[part].cumsum(), part.start + a[part].argsort(stable=True)
    on.expect(lw.reduce(on.put(a), segments=on.put(offsets)), np.array([a[part].sum() for part in parts]))
    on.expect(lw.inclusive_scan(on.put(a), segments=on.put(offsets)), scanned)
    on.expect(lw.sort(on.put(a), segments=on.put(offsets)), a[order])
    on.expect(lw.argsort(on.put(a), segments=on.put(offsets)), order)


@given(a=arrays())
def test_selections(on, a):
    on.expect(lw.select(on.put(a), "x > lo", lo=0), a[a > 0])
    on.expect(lw.select(on.put(a), stencil=on.put(a < 1)), a[a < 1])
    parted, count = lw.partition(on.put(a), "x > 0")
    on.expect(parted, np.concatenate([a[a > 0], a[~(a > 0)]]))
    assert count == (a > 0).sum()


@given(keys=vectors(has_nans=False))
def test_runs(on, keys):
    heads, values = runs_of(keys), np.arange(len(keys))
    lengths = np.diff(heads, append=len(keys))
    on.expect(lw.unique(on.put(keys)), keys[heads])
    for got, wanted in zip(lw.run_length_encode(on.put(keys)), (keys[heads], lengths), strict=True):
        on.expect(got, wanted)
    firsts, totals = lw.reduce_by_key(on.put(keys), on.put(values))
    on.expect(firsts, keys[heads])
    on.expect(totals, np.add.reduceat(values, heads))
    on.expect(lw.inclusive_scan(on.put(values), "min", keys=on.put(keys)), np.repeat(heads, lengths))


@given(case=along_axes())
def test_sorts(on, case):
    a, axis = case
    on.expect(lw.sort(on.put(a), axis=axis), np.sort(a, axis))
    on.expect(lw.argsort(on.put(a), axis=axis), np.argsort(a, axis, stable=True))


@given(a=arrays(dtypes=st.just("int32")))
def test_sorts_with_options(on, a):
    values = np.arange(a.size).reshape(a.shape)
    order = np.argsort(-a, stable=True)
    keys, moved = lw.sort_by_key(on.put(a), on.put(values), descending=True)
    on.expect(keys, np.take_along_axis(a, order, -1))
    on.expect(moved, np.take_along_axis(values, order, -1))
    by_distance = np.take_along_axis(a, np.argsort(abs(a - 5), stable=True), -1)
    on.expect(lw.sort(on.put(a), less="abs(a - c) < abs(b - c)", c=5), by_distance)


@given(case=along_axes(dtypes=st.just("int32")), k=st.sampled_from([0, 1, 5]), smallest=st.booleans())
def test_top_k(on, case, k, smallest):
    a, axis = case
    line, along = (a.ravel(), -1) if axis is None else (a, axis)
    k = min(k, line.shape[along])
    order = np.argsort(line if smallest else -line, along, stable=True).take(range(k), along)
    best, places = lw.top_k(on.put(a), k, axis=axis, smallest=smallest)
    on.expect(places, order)
    on.expect(best, np.take_along_axis(line, order, along))


@given(data=st.data(), dtype=DTYPES)
def test_merges_and_searches(on, data, dtype):
    first, second = (np.sort(data.draw(vectors(dtypes=st.just(dtype)))) for _ in range(2))
    needles, both = data.draw(arrays(dtypes=st.just(dtype))), np.concatenate([first, second])
    on.expect(lw.merge(on.put(first), on.put(second)), np.sort(both))
    numbers = [on.put(part) for part in np.split(np.arange(len(both)), [len(first)])]
    on.expect(lw.merge_by_key(on.put(first), on.put(second), *numbers)[1], both.argsort(stable=True))
    on.expect(lw.lower_bound(on.put(first), on.put(needles)), np.searchsorted(first, needles, "left"))
    on.expect(lw.upper_bound(on.put(first), on.put(needles)), np.searchsorted(first, needles, "right"))
    on.expect(lw.is_sorted(on.put(both)), np.bool_(np.array_equal(both, np.sort(both), equal_nan=True)))


@given(a=arrays(has_nans=False))
def test_histograms(on, a):
    edges, numbers = np.array([-20, 0, 1, 30], a.dtype), abs(a).astype("int32")
    on.expect(lw.histogram(on.put(a), 8, (-16, 16)), np.histogram(a, 8, (-16, 16))[0])
    on.expect(lw.histogram(on.put(a), on.put(edges)), np.histogram(a, edges)[0])
    on.expect(lw.bincount(on.put(numbers), 51), np.bincount(numbers.ravel(), minlength=51))
    weighted = lw.bincount(on.put(numbers), 51, weights=on.put(numbers))
    on.expect(weighted, np.bincount(numbers.ravel(), minlength=51) * np.arange(51))


@pytest.mark.parametrize("dtype", "bool int8 uint8 int16 uint16 uint32 int64 uint64 float16 float32".split())
def test_each_dtype_is_read_as_itself(on, dtype):
    a = np.array([-3, 0, 100, -1]).astype(dtype)
    wide = on.put(np.zeros(1)).dtype
    on.expect(lw.copy(on.put(a), dtype=wide), a.astype("float64"))


def test_narrow_integers_are_summed_in_64_bits_unless_asked(on):
    a = on.put(np.array([200, 200, 200], "uint8"))
    on.expect(lw.inclusive_scan(a), np.array([200, 400, 600], "int64" if on.framework == "torch" else "uint64"))
    on.expect(lw.inclusive_scan(a, dtype=a.dtype), np.array([200, 144, 88], "uint8"))


def test_columns(on):
    rows, weights = np.array([2, 1, 2, 1], "int32"), np.array([0.5, 9, -1, 3])
    ordered = lw.sort((on.put(rows), on.put(weights)))
    assert type(ordered) is tuple
    on.expect(ordered[1], np.array([3, 9, -1, 0.5]))
    table = {"weight": on.put(weights), "row": on.put(rows)}
    on.expect(lw.transform(table, "x.weight * x.row"), weights * rows)
    on.expect(lw.select(table, "x.row == 1")["weight"], np.array([9.0, 3]))
    on.expect(lw.reduce(table, map="x.weight * x.row"), np.float64(11))
    on.expect(lw.replace(table, (9, 1), (0, 7))["row"], np.array([2, 7, 2, 1], "int32"))
