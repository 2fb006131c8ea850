#!/bin/sh
# precompile.sh LANEWORK EVERY_CALL TARGET [SIZE...]: calls that were recorded on the CPU, at one small size, run from a
# bundle on LANEWORK_DEVICE with no compiler and no cache, and give what they gave with one.
set -eu
tool=$1 program=$2 target=$3
shift 3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
record="$folder/it's a record" bundle="$folder/a bundle"
# Quick to compile, and it keeps the library's own kernels out.
export LANEWORK_CFLAGS="${LANEWORK_CFLAGS-} -O0"

fails() {
    message=$1
    shift
    ! "$@" >/dev/null 2>"$folder/error" || { echo "$* did not fail" && exit 1; }
    grep -q "$message" "$folder/error" || { echo "$* did not say '$message', but:" && cat "$folder/error" && exit 1; }
}
# An empty library hides NVRTC.
mkdir "$folder/empty"
cc -shared -x c /dev/null -o "$folder/empty/libnvrtc.so.13"
alone() { env PATH="$folder/empty" LANEWORK_CC= LD_LIBRARY_PATH="$folder/empty:${LD_LIBRARY_PATH-}" XDG_CACHE_HOME="$folder/none" "$@"; }
precompile() { "$tool" precompile --target "$target" --output "$@"; }

LANEWORK_DEVICE=cpu LANEWORK_RECORD=$record "$program" 100 >/dev/null
grep -o 'LW_API lw_status lw_[a-z_]*(lw_context \*ctx,' include/lanework.h | grep -o 'lw_[a-z_]*(' | tr -d '(' |
    grep -vxE 'lw_(alloc|alloc_unpooled|alloc_pinned|free|free_pinned|set_allocator|set_dry_run|sort_scratch)' | sort >"$folder/algorithms"
grep -o '^lw_[a-z_]*' "$record" | sort | diff - "$folder/algorithms"

precompile "$bundle" "$record"
chmod a-w "$bundle"
ln -s "$bundle" "$folder/link"
for size in 100 "$@"; do
    LANEWORK_DEVICE=cpu "$program" "$size" >"$folder/expected"
    alone LANEWORK_BUNDLE="$folder/link" "$program" "$size" | cmp - "$folder/expected"
done
test ! -e "$folder/none"

# A dry run writes nothing, and makes the same record.
test "$(LANEWORK_DEVICE=cpu LANEWORK_RECORD="$folder/dry" "$program" 100 dry | sort -u)" = 0
cmp "$record" "$folder/dry"

# A bundle is its own record, and so is one that an editor has saved for Windows.
precompile "$folder/again" "$bundle"
cmp "$bundle" "$folder/again"
{ printf '\357\273\277' && sed 's/$/\r/' "$record"; } >"$folder/windows"
precompile "$folder/again" "$folder/windows" "$record"
cmp "$bundle" "$folder/again"

tr '\n' '\r' <"$record" >"$folder/mac"
fails 'end with a bare CR' precompile "$folder/bad" "$folder/mac"

head -n 2 "$record" >"$folder/short"
precompile "$folder/partial" "$folder/short"
fails 'lw_replace: the bundle has no kernel for this call' alone LANEWORK_BUNDLE="$folder/partial" "$program" 100
head -c -9 "$folder/partial" >"$folder/cut"
fails 'is damaged' alone LANEWORK_BUNDLE="$folder/cut" "$program" 100
echo 'something' >>"$folder/cut"
fails 'is damaged' alone LANEWORK_BUNDLE="$folder/cut" "$program" 100
fails 'is no bundle' alone LANEWORK_BUNDLE="$record" "$program" 100
fails 'No such file' alone LANEWORK_BUNDLE="$folder/absent" "$program" 100
fails 'is no record' env LANEWORK_RECORD="$folder/again" "$program" 100
cmp "$bundle" "$folder/again"

fails 'is no record' precompile "$folder/bad" README.md
fails 'is not a bundle, so it is left' precompile "$record" "$record"
fails 'no target has that name' "$tool" precompile --target sm_1 --output "$folder/bad" "$record"
fails 'usage' "$tool" precompile "$record"
for mistake in 'lw_shuffle:is no call' 'lw_copy input=memory(i32 4:expected a number' 'lw_copy input=sum:wrong kind' \
    'lw_copy inputs=none:no such operand' 'lw_copy input=indices(1):output: it was never set' \
    'lw_for_each count=1 function=function("typo"):function, line 1'; do
    { head -n 1 "$record" && echo "${mistake%%:*}"; } >"$folder/wrong"
    fails "line 2: .*${mistake#*:}" precompile "$folder/bad" "$folder/wrong"
done
test ! -e "$folder/bad"
