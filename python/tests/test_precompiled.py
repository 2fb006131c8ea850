"""Loading kernels: the calls that need no compiler, a bundle for others, and a second copy of the library."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import lanework

BUILT_IN = """
import numpy as np, lanework as lw
for dtype in "int32 int64 uint32 uint64 float32 float64".split():
    for count in (4, 100000):
        a = np.arange(count, dtype=dtype)[::-1].copy()
        order, rows = lw.argsort(a), a.reshape(2, -1)
        line = lw.sort(a)
        assert (line == lw.gather(a, order)).all() and (line == lw.scatter(a, order)).all() and lw.is_sorted(line)
        assert (lw.lower_bound(line, a) + 1 == lw.upper_bound(line, a)).all() and lw.top_k(a, 2)[1][1] == 1
        assert lw.argmax(a) == 0 and lw.argmin(a) == count - 1 and lw.count_if(a) == len(lw.select(a)) == count - 1
        assert (lw.run_length_encode(lw.merge(line, line))[1] == 2).all() and len(lw.unique(a)) == count
        assert (lw.select(a, stencil=a < 2) == [1, 0]).all() and (lw.sequence(lw.fill(lw.copy(a), 1)) == line).all()
        assert lw.replace(a, 0, 7)[-1] == lw.replace(a, 0, 7, out=a)[-1] == 7
        for op in ("sum", "min", "max"):
            assert lw.reduce(a[:4], op) == lw.inclusive_scan(a[:4], op)[-1]
        assert lw.exclusive_scan(line)[3] == 3 and lw.adjacent_difference(line)[3] == 1
        assert lw.reduce(rows).shape == lw.inclusive_scan(rows)[:, -1].shape == lw.sort(rows)[:, 0].shape
"""
OWN = """
import sys, numpy as np, lanework as lw
count = int(sys.argv[1])
assert lw.replace_if(np.arange(count), "x < lo", 9, lo=3)[2] == 9
assert lw.top_k(np.ones(count, "float16"), 5)[1][4] == 4
assert len(lw.sort(np.ones(count - 5, "int8"))) == count - 5
"""


def run(*command, **variables):
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def succeeds(*command, **variables):
    result = run(*command, **variables)
    assert result.returncode == 0, result.stderr


def test_built_in_calls_need_no_compiler():
    succeeds(sys.executable, "-c", BUILT_IN, LANEWORK_CC="/absent")


def test_a_bundle_serves_the_programs_own_text(tmp_path):
    record, bundle = str(tmp_path / "record"), str(tmp_path / "bundle")
    folders = [Path(lanework.__file__).parents[1] / "bin", Path(sysconfig.get_path("scripts"))]
    tool = next(folder / "lanework" for folder in folders if (folder / "lanework").exists())
    succeeds(sys.executable, "-c", OWN, "5", LANEWORK_RECORD=record, LANEWORK_CFLAGS="-O0")
    succeeds(tool, "precompile", "--target", "x86-64-v2", "--output", bundle, record, LANEWORK_CFLAGS="-O0")
    assert "cannot start the C compiler" in run(sys.executable, "-c", OWN, "5", LANEWORK_CC="/absent").stderr
    succeeds(sys.executable, "-c", OWN, "2000000", LANEWORK_CC="/absent", LANEWORK_BUNDLE=bundle)


TWO_COPIES = """
import importlib.util, shutil, sys, numpy as np, lanework as lw
spec = importlib.util.spec_from_file_location("other._native", shutil.copy(lw._native.__file__, sys.argv[1]))
a = np.array([4])
assert lw.transform(a, "x + 1") == 5
call = importlib.util.module_from_spec(spec).begin(a)
call.run("lw_transform", call.lead, call.output(a), "10 * x")
assert a == 40, a
"""


def test_two_copies_of_the_library_each_load_their_own_kernels(tmp_path):
    succeeds(sys.executable, "-c", TWO_COPIES, str(tmp_path))
