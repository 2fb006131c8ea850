"""The current stream, and graphs. These need a GPU."""

import contextlib
import gc
import weakref

import numpy as np
import pytest

import lanework as lw

COUNT = 1 << 24


@contextlib.contextmanager
def side_stream(on):
    cuda = on.module.cuda
    stream = cuda.Stream() if on.framework == "torch" else cuda.Stream(non_blocking=True)
    with cuda.stream(stream) if on.framework == "torch" else stream:
        yield stream


def capture(on, stream, work):
    """Returns what replays it."""
    if on.framework == "torch":
        graph = on.module.cuda.CUDAGraph()
        with on.module.cuda.graph(graph, stream=stream):
            work()
        return graph.replay
    stream.begin_capture()
    work()
    return stream.end_capture().launch


def test_calls_follow_the_current_stream(on_streams):
    with side_stream(on_streams):
        a = on_streams.put(np.zeros(COUNT, "int64"))
        for step in range(1, 4):
            for _ in range(200):
                a += 1
            assert int(lw.reduce(a) + 0) == 200 * step * COUNT


def test_a_graph_replays_on_new_data(on_streams):
    on, random = on_streams, np.random.default_rng(0)
    with side_stream(on) as stream:
        keys, offsets = on.put(np.zeros(100000, "int32")), on.put(np.array([0, 60000, 100000]))
        totals = on.put(np.zeros(2, "int64"))

        def work():
            lw.transform(keys, "x + k", k=np.int32(0), out=keys)
            lw.sort(keys, segments=offsets, out=keys)
            lw.reduce(keys, segments=offsets, out=totals)

        def work_and_mistake():
            work()
            with pytest.raises(ValueError, match="being captured"):
                lw.transform(keys, "x + 12345", out=keys)

        work()
        replay = capture(on, stream, work_and_mistake)
        lw.sort(on.put(np.zeros(COUNT, "int32")))
        fresh = random.integers(1000, size=100000, dtype="int32")
        keys[...] = on.put(fresh)
        replay()
        on.expect(keys, np.concatenate([np.sort(fresh[:60000]), np.sort(fresh[60000:])]))
        on.expect(totals, np.array([fresh[:60000].sum(), fresh[60000:].sum()]))
        lw.wait()
        offsets[1] = -1
        replay()
        with pytest.raises(lw.DataError):
            lw.wait()


def test_dropped_streams_are_let_go(on_streams):
    if on_streams.framework == "torch":
        pytest.skip("its streams come from a pool, and the package holds none of them")
    streams = []
    for _ in range(5):
        with side_stream(on_streams) as stream:
            lw.copy(on_streams.put(np.zeros(3)))
            streams.append(weakref.ref(stream))
    gc.collect()
    assert [stream() for stream in streams[:3]] == [None] * 3


def test_an_array_of_another_framework_is_waited_for(on_streams, on_gpu):
    with side_stream(on_streams):
        a = on_streams.put(np.zeros(COUNT, "int64"))
        place = on_gpu.put(np.array([COUNT - 1]))
        for _ in range(200):
            a += 1
        total = lw.transform(place, "items[x]", items=a)
        on_gpu.expect(total, np.array([200]))


def test_a_call_on_the_cpu_refuses_an_array_on_a_gpu(on_gpu):
    with pytest.raises(ValueError, match="indices is on GPU 0"):
        lw.gather(np.zeros(3), on_gpu.put(np.array([0])))
