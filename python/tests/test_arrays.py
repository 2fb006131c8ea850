"""Layouts, outputs, captures, mistakes, and what each framework adds."""

import collections
import gc
import sys
import threading
import time

import numpy as np
import pytest

import lanework as lw

GRID = np.array([[5, 1, 4, 2], [0, 9, 3, 7], [8, 6, 11, 10]], "int32")
VIEWS = {
    "steps": lambda a: a[:, ::2],
    "transposed": lambda a: a.T,
    "column": lambda a: a[:, 1],
    "part": lambda a: a[1:, 1:],
    "offset": lambda a: a[1:],
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("axis", [0, -1])
def test_views_are_read_and_written_where_they_lie(mutable, view, axis):
    a, wanted = mutable.put(GRID), GRID.copy()
    mutable.expect(lw.sort(view(a), axis=axis), np.sort(view(GRID), axis))
    part = view(a)
    assert lw.sort(part, axis=axis, out=part) is part
    view(wanted).sort(axis)
    mutable.expect(a, wanted)


def test_numpys_other_layouts():
    backwards, repeated = GRID[::-1, ::-1], np.broadcast_to(GRID[0], (2, 4))
    np.testing.assert_array_equal(lw.inclusive_scan(backwards), backwards.cumsum(-1))
    np.testing.assert_array_equal(lw.inclusive_scan(repeated), repeated.cumsum(-1))
    np.testing.assert_array_equal(lw.copy(np.asfortranarray(GRID)), GRID)
    assert lw.copy(np.array(7, "int32")) == 7
    records = np.array([(3, 7), (1, 8)], [("weight", "f8"), ("row", "i4")])
    lw.sort(records["weight"], out=records["weight"])
    assert records.tolist() == [(1, 7), (3, 8)]
    with pytest.raises(ValueError, match="not aligned"):
        lw.copy(np.frombuffer(bytes(9), "int32", offset=1))
    with pytest.raises(BufferError, match="byte order"):
        lw.copy(GRID.astype(">i4"))
    with pytest.raises(TypeError, match="lose its mask"):
        lw.copy(np.ma.masked_less(GRID, 3))


@pytest.mark.parametrize("step", [1, 2])
def test_read_only_arrays_are_never_written(step):
    memory = np.frombuffer(GRID.tobytes(), "int32")
    a = memory[::step]
    np.testing.assert_array_equal(lw.sort(a), np.sort(a))
    for write in (lambda: lw.sort(a, out=a), lambda: lw.fill(a, 0), lambda: lw.copy((a.copy(),), out=(a,))):
        with pytest.raises(ValueError, match="out is read-only"):
            write()
    with pytest.raises(lw.CompileError if step == 1 else ValueError):
        lw.for_each(1, "items[i] = 0", items=a)
    np.testing.assert_array_equal(memory, GRID.ravel())


def test_any_byte_but_zero_is_true():
    mask = np.array([255, 0, 2] * 100, "uint8").view(bool)
    assert lw.count_if(mask) == lw.reduce(mask) == lw.reduce((mask,), map="x._0", dtype=int) == 200
    np.testing.assert_array_equal(lw.select(np.arange(300), stencil=mask), np.flatnonzero(mask))
    assert lw.argmin(mask) == 1 and len(lw.unique(mask)) == 201
    assert lw.sort(mask, out=mask).view("uint8").tolist() == [0] * 100 + [1] * 200


def test_a_dicts_own_order_counts():
    columns = collections.OrderedDict(low=GRID[0], high=GRID[2])
    columns.move_to_end("low")
    np.testing.assert_array_equal(lw.copy(columns)["low"], GRID[0])


def test_out_may_be_the_input_or_another_type(mutable):
    a, wide = mutable.put(GRID), mutable.put(np.zeros(GRID.shape))
    assert lw.replace_if(a, "x < lo", 0, lo=3, out=a) is a
    assert lw.copy(a, out=wide) is wide
    mutable.expect(wide, np.where(GRID < 3, 0.0, GRID))
    line = a.reshape(-1)
    mutable.expect(lw.select(line, "x > 8", out=line), np.array([9, 11, 10], "int32"))
    mutable.expect(line[:4], np.array([9, 11, 10, 0], "int32"))


def test_bad_indices_and_offsets_raise_at_once(on):
    a, bad = on.put(GRID[0]), on.put(np.array([0, 4, 3]))
    calls = [
        lambda: lw.gather(a, bad),
        lambda: lw.gather(a, on.put(np.array([-1]))),
        lambda: lw.scatter(a[:3], bad),
        lambda: lw.reduce(a, segments=bad),
        lambda: lw.inclusive_scan(a, segments=bad),
        lambda: lw.bincount(a, 5),
        lambda: lw.histogram(a, a),
        lambda: lw.argmin(on.put(np.zeros((2, 0), "int32"))),
    ]
    for call in calls:
        with pytest.raises(lw.DataError):
            call()
        on.expect(lw.copy(a), GRID[0])
    lw.wait()


MISTAKES = [
    (lambda a: lw.sort(a, decending=True), TypeError, "'decending' is no option"),
    (lambda a: lw.sort([3, 1]), TypeError, "must be an array"),
    (lambda a: lw.sort(a, axis=2), ValueError, "axis 2 is out of range"),
    (lambda a: lw.sort(a.astype(complex)), TypeError, "must be bool, integers, or floats"),
    (lambda a: lw.sort(a, out=a.T.copy()), ValueError, r"out has the shape \(4, 3\), but needs \(3, 4\)"),
    (lambda a: lw.sort(a, segments=np.array([0, 2])), ValueError, "exclude each other"),
    (lambda a: lw.sort((a, a[0])), ValueError, "columns differ in shape"),
    (lambda a: lw.sort(()), ValueError, "1 to 32 columns"),
    (lambda a: lw.sort_by_key(a, a.T), ValueError, "values has the shape"),
    (lambda a: lw.select(a, stencil=a.T), ValueError, "stencil has the shape"),
    (lambda a: lw.select(a, out=a[0]), ValueError, "overlaps"),
    (lambda a: lw.select(a, out=np.empty(2, "int32")), lw.DataError, "11 results"),
    (lambda a: lw.unique(a), ValueError, "must have one axis"),
    (lambda a: lw.top_k(a, 5), ValueError, "k is 5, but a row has 4"),
    (lambda a: lw.top_k(a, 1, out=a), TypeError, "tuple of two"),
    (lambda a: lw.histogram(a, 4), TypeError, "a number of bins and a range"),
    (lambda a: lw.fill(a, 2.5), ValueError, "i32 cannot hold 2.5"),
    (lambda a: lw.fill(a, 1 << 70), ValueError, "i32 cannot hold"),
    (lambda a: lw.for_each(1, "p[1] = q[1]", p=a, q=a.T), ValueError, "q must be contiguous"),
    (lambda a: lw.copy({"p": a[0], "q": a[1]}, out={"q": a[1], "p": a[0]}), ValueError, "columns in the order"),
    (lambda a: lw.fill(a, "1"), TypeError, "must be a real number"),
    (lambda a: lw.fill(a, None), ValueError, "never set"),
    (lambda a: lw.replace_if(a, lambda x: x, 0), TypeError, "C text in a str"),
    (lambda a: lw.replace_if(a, "1\0", 0), ValueError, "zero character"),
    (lambda a: lw.replace_if(a, "x < treshold", 0, out=a), lw.CompileError, "predicate, line 1"),
    (lambda a: lw.replace_if(a, "x < lo", 0, lo=None), TypeError, "lo must be a real number"),
    (lambda a: lw.copy(a[0, :3], out=a[0, 1:]), ValueError, "overlaps"),
    (lambda a: lw.for_each(-1, "p[i] = 0", p=a), ValueError, "negative"),
]


@pytest.mark.parametrize(("call", "error", "message"), MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(call, error, message):
    a = GRID.copy()
    with pytest.raises(error, match=message):
        call(a)
    np.testing.assert_array_equal(a, GRID)


def test_captures_compare_as_in_numpy(on):
    tenths = on.put(np.array([0.1], "float32"))
    assert lw.any_of(tenths, "x == tenth", tenth=0.1)
    assert not lw.any_of(tenths, "x == tenth", tenth=np.float64(0.1))
    assert lw.all_of(on.put(np.array([0], "uint32")), "x > least", least=-1)
    table = np.array([10, 20, 30, 40, 50, 60])
    on.expect(lw.transform(on.put(GRID[0]), "table[x]", table=on.put(table)), table[GRID[0]].astype("int32"))
    on.expect(lw.replace(on.put(GRID), lw.reduce(on.put(GRID), "max", axis=None), np.int8(0)), GRID % 11)


def test_frameworks_mix(on):
    on.expect(lw.gather(on.put(GRID[0]), np.array([3, 0])), GRID[0, [3, 0]])
    out = np.zeros_like(GRID)
    np.testing.assert_array_equal(lw.sort(on.put(GRID), out=out), np.sort(GRID))
    totals = lw.reduce_by_key(on.put(GRID[0] // 4), GRID[1])[1]
    np.testing.assert_array_equal(totals, GRID[1].astype("int64"), strict=True)
    on.expect(lw.histogram(on.put(GRID), 2, np.array([0, 12])), np.array([6, 6]))


class Foreign:
    """Offers only DLPack from before 1.0."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_any_producer_of_dlpack_works_with_out():
    out = np.zeros_like(GRID)
    lw.sort(Foreign(GRID), out=Foreign(out))
    np.testing.assert_array_equal(out, np.sort(GRID))
    with pytest.raises(TypeError, match="pass out="):
        lw.sort(Foreign(GRID))
    with pytest.raises(ValueError, match="must be contiguous"):
        lw.sort(Foreign(GRID.T), out=out)


def test_autograd_is_never_fooled(on_torch):
    torch = on_torch.module
    weights, a = on_torch.put(np.array([2.0, 1])).requires_grad_(), on_torch.put(np.array([4.0, 3]))
    with pytest.raises(ValueError, match="no gradients"):
        lw.sort(weights)
    with torch.no_grad():
        on_torch.expect(lw.sort(weights), np.array([1.0, 2]))
    loss = (weights * a).sum()
    lw.sort(a, out=a)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        on_torch.expect(lw.fill(a.clone(), 1), np.ones(2))
    negated = on_torch.put(np.array([1 + 2j])).conj().imag
    on_torch.expect(lw.copy(negated), np.array([-2.0]))
    on_torch.expect(lw.copy(a.bfloat16(), dtype=torch.float64), np.array([3.0, 4]))


def test_jax_arrays_stay_immutable(on_jax):
    jax, a = on_jax.module, on_jax.put(GRID)
    with pytest.raises(ValueError, match="read-only"):
        lw.sort(a, out=a)
    with pytest.raises(TypeError, match="cannot run under jit"):
        jax.jit(lw.sort)(a)
    totals = [lw.reduce(a[row]) for row in range(3)]
    assert [int(total) for total in totals] == [12, 19, 35]
    assert jax.numpy.zeros((), "int64", device=a.device) == 0
    with jax.enable_x64(False):
        on_jax.expect(lw.argsort(a), np.argsort(GRID).astype("int32"))


def test_jax_finishes_an_input_first(on_jax):
    ones = on_jax.put(np.ones((1024, 1024), "float32"))
    product = on_jax.module.jit(lambda a: (a @ a / 1024) @ a)
    for _ in range(3):
        assert lw.reduce(product(ones), "min", axis=None) == 1024


def test_other_threads_run_during_a_call():
    flags = np.zeros(2, "int32")

    def answer():
        while not flags[0]:
            time.sleep(0.001)
        flags[1] = 1

    thread = threading.Thread(target=answer)
    thread.start()
    spin = "{ volatile int *f = flags; f[0] = 1; for (long k = 0; k < 2e10 && !f[1];) k++; f[0] = f[1] + 1; }"
    lw.for_each(1, spin, flags=flags)
    thread.join()
    assert flags[0] == 2


def test_threads_do_not_share_scratch(on):
    inputs = [np.random.default_rng(seed).integers(1 << 30, size=50000, dtype="int32") for seed in range(4)]
    results = {}

    def work(k):
        results[k] = [lw.sort(on.put(inputs[k])) for _ in range(10)]

    threads = [threading.Thread(target=work, args=(k,)) for k in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    for k, a in enumerate(inputs):
        for result in results[k]:
            on.expect(result, np.sort(a))


def test_calls_keep_no_reference_and_no_memory():
    a, table = GRID.copy(), np.arange(12)

    def work():
        lw.sort((a.T, a.T), axis=0, out=(a.copy().T, a.copy().T))
        lw.transform(a, "table[x] + k", table=table, k=np.int32(1))
        lw.select(a, stencil=a)
        lw.reduce(a, axis=None, map="x * x")
        with pytest.raises(ValueError):
            lw.sort(a, out=a[0])

    work()
    before = sys.getrefcount(a), sys.getrefcount(table), sys.getallocatedblocks()
    for _ in range(1000):
        work()
    gc.collect()
    assert (sys.getrefcount(a), sys.getrefcount(table)) == before[:2]
    assert sys.getallocatedblocks() < before[2] + 500
    lw.release()
    work()
