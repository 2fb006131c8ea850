#!/bin/sh
# python.sh PYTHON FOLDER [CMAKE_OPTION...]: builds a wheel in FOLDER, and runs the package's tests on it. The wheel and
# an install from a git URL each run a replace and a sort outside the checkout, the wheel with no compiler.
set -eu
python=$1 folder=$2 checkout=$PWD
shift 2
# With the same compiler as the main build, the built-in kernels come from the cache.
export CMAKE_ARGS="$*" CC="${CC-cc}"
install() { "$python" -m pip install --quiet --root-user-action=ignore --no-deps --target "$@"; }
rm -rf "$folder/wheel" "$folder/from-wheel" "$folder/from-git"
"$python" -m pip wheel --quiet --no-deps --wheel-dir "$folder/wheel" .
install "$folder/from-wheel" "$folder"/wheel/*.whl
install "$folder/from-git" -C cmake.define.LANEWORK_CPU_TARGETS= -C cmake.build-type=Debug "git+file://$checkout"

first='import lanework, numpy
print(lanework.sort(lanework.replace(numpy.array([3, -999, 1, 2]), -999, 9)))'
cd /
test "$(env PATH=/nowhere PYTHONPATH="$folder/from-wheel" "$python" -c "$first")" = '[1 2 3 9]'
test "$(env PYTHONPATH="$folder/from-git" "$python" -c "$first")" = '[1 2 3 9]'
"$folder/from-wheel/bin/lanework" --version

cd "$checkout"
export LANEWORK_TEST_FRAMEWORKS="numpy:cpu torch:cpu jax:cpu" PYTHONDONTWRITEBYTECODE=1 HYPOTHESIS_STORAGE_DIRECTORY="$folder/hypothesis"
PYTHONPATH="$folder/from-wheel" "$python" -m pytest --quiet -p no:cacheprovider --numprocesses "$(nproc)"
