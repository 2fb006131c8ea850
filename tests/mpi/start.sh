#!/bin/sh
# start.sh BUILD MPIEXEC MPICC: outside the checkout, the manual's program builds by pkg-config and find_package, and
# prints what it says. Eight ranks on a cold cache compile each kernel once.
set -eu
build=$1 mpiexec=$2 mpicc=$3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cmake --install "$build" --prefix "$folder/prefix" >/dev/null
awk '/^```/ { keeps = 0 } keeps; /^```c mpi$/ { keeps = 1 }' docs/mpi.md >"$folder/first.c"
cd "$folder"

PKG_CONFIG_PATH=$(dirname "$(find "$folder/prefix" -name lanework-mpi.pc)")
export PKG_CONFIG_PATH LANEWORK_DEVICE=cpu
# shellcheck disable=SC2046
"$mpicc" -std=c11 -Wall -Wextra -Werror first.c $(pkg-config --cflags --libs lanework-mpi) -o first
cp first.c first.cpp
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(user CXX)
find_package(lanework REQUIRED COMPONENTS mpi)
add_executable(first first.cpp)
target_link_libraries(first PRIVATE lanework::mpi)
END
cmake -B found -DCMAKE_PREFIX_PATH="$folder/prefix" >/dev/null
cmake --build found >/dev/null
for program in first found/first; do
    test "$("$mpiexec" -n 2 "./$program" | sort)" = "$(sed -n 's|.*/\* \(rank .*\) \*/$|\1|p' first.c)"
done
test "$(readelf -d "$PKG_CONFIG_PATH/../liblanework.so" | grep -c 'NEEDED.*mpi')" = 0

# The option keeps the built-in kernels out.
export XDG_CACHE_HOME="$folder/cold" LANEWORK_LOG=calls LANEWORK_CFLAGS=-O1
"$mpiexec" -n 8 "$build/examples/mpi_percentiles" >printed 2>log
grep '^50% of 1800.* samples are below 0.50' printed
kernels=$(find cold/lanework -type f -name '[0-9a-f]*' | wc -l)
echo "$kernels kernels, compiled $(grep -c ': compiled ' log) times and read $(grep -c ': read ' log) times"
test "$kernels" -ge 5
test "$(grep -c ': compiled ' log)" = "$kernels"
