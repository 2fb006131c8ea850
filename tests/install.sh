#!/bin/sh
# install.sh BUILD: outside the checkout, programs build by pkg-config, find_package and add_subdirectory, shared and
# static, as C and C++17, and run with no compiler. The installed command shows and clears the cache.
set -eu
checkout=$PWD
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cmake --install "$1" --prefix "$folder/prefix" >/dev/null
cd "$folder"
prefix/bin/lanework info | grep '^sim:64'
cp "$checkout/tests/replace_and_sort.c" first.c
cp first.c first.cpp

PKG_CONFIG_PATH=$(dirname "$(find "$folder/prefix" -name lanework.pc)")
export PKG_CONFIG_PATH
# shellcheck disable=SC2046
{
    cc -std=c11 first.c $(pkg-config --cflags --libs lanework) -o by_pkg_config
    c++ -std=c++17 -Wall -Wextra -Werror first.cpp $(pkg-config --cflags --libs lanework) -o by_cxx
    cc -std=c11 "$checkout/examples/replace_bytes.c" $(pkg-config --cflags --libs lanework) -o replace_bytes
}

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(user C)
if(CHECKOUT)
  add_subdirectory("${CHECKOUT}" lanework EXCLUDE_FROM_ALL)
else()
  find_package(lanework 0.1 REQUIRED)
endif()
foreach(kind lanework static)
  add_executable(by_${kind} first.c)
  target_link_libraries(by_${kind} PRIVATE lanework::${kind})
endforeach()
END
cmake -B found -DCMAKE_PREFIX_PATH="$folder/prefix" >/dev/null
cmake --build found >/dev/null
cmake -B added -DCHECKOUT="$checkout" -DLANEWORK_CPU_TARGETS= >/dev/null
cmake --build added >/dev/null
for program in added/by_lanework added/by_static; do test "$("./$program")" = '1 2 3 9'; done

export XDG_CACHE_HOME="$folder/a cache"
cache() { prefix/bin/lanework cache "$@"; }
for program in by_pkg_config by_cxx found/by_lanework found/by_static; do
    test "$(env PATH=/nowhere "./$program")" = '1 2 3 9'
done
env PATH=/nowhere added/by_static 2>&1 | grep 'cannot start the C compiler'
cache | grep '^0 kernels, 0.0 of 512 MiB$'
test "$(echo lane | LANEWORK_DEVICE=sim ./replace_bytes l c)" = cane
cache | grep '^1 kernel, '
echo mine >"$XDG_CACHE_HOME/lanework/notes"
cache clear | grep '^0 kernels, '
test "$(ls "$XDG_CACHE_HOME/lanework")" = notes
chmod g+w "$XDG_CACHE_HOME/lanework"
cache 2>&1 | grep 'is not used'

cd "$PKG_CONFIG_PATH/.."
readelf -d liblanework.so | grep 'soname: \[liblanework.so.0\]'
test -z "$({ nm -D --defined-only liblanework.so && nm -g --defined-only liblanework.a; } | awk 'NF == 3 && $3 !~ /^lw_/')"
