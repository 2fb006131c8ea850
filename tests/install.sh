#!/bin/sh
# install.sh BUILD: programs build against the installed library, by pkg-config and by CMake, shared and static.
# The installed command shows and clears the kernels that they leave.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cmake --install "$1" --prefix "$folder/prefix" >/dev/null
"$folder/prefix/bin/lanework" info | grep '^sim:64'

PKG_CONFIG_PATH=$(dirname "$(find "$folder/prefix" -name lanework.pc)")
export PKG_CONFIG_PATH
# shellcheck disable=SC2046
cc -std=c11 examples/replace_bytes.c $(pkg-config --cflags --libs lanework) -o "$folder/by_pkg_config"

cat >"$folder/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(lanework 0.1 REQUIRED)
foreach(kind lanework static)
  add_executable(by_\${kind} "$PWD/examples/replace_bytes.c")
  target_link_libraries(by_\${kind} PRIVATE lanework::\${kind})
endforeach()
END
cmake -S "$folder" -B "$folder/build" -DCMAKE_PREFIX_PATH="$folder/prefix" >/dev/null
cmake --build "$folder/build" >/dev/null

export XDG_CACHE_HOME="$folder/a cache"
cache() { "$folder/prefix/bin/lanework" cache "$@"; }
cache | grep '^0 kernels, 0.0 of 512 MiB$'
for program in by_pkg_config build/by_lanework build/by_static; do
    test "$(echo lane | "$folder/$program" l c)" = cane
done
cache | grep '^1 kernel, '
echo mine >"$XDG_CACHE_HOME/lanework/notes"
cache clear | grep '^0 kernels, '
test "$(ls "$XDG_CACHE_HOME/lanework")" = notes
chmod g+w "$XDG_CACHE_HOME/lanework"
cache 2>&1 | grep 'is not used'
test -z "$(nm -D --defined-only "$PKG_CONFIG_PATH/../liblanework.so" | awk '$3 !~ /^lw_/')"
