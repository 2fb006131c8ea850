#!/bin/sh
# replace_bytes.sh PROGRAM MEGABYTES: the example gives the same bytes as tr.
set -eu
program=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
head -c "$(($2 * 1000003))" /dev/urandom >"$folder/a file"
: >"$folder/empty"

same_as_tr() {
    "$program" "$1" "$2" "$3" >"$folder/ours"
    LC_ALL=C tr "$1" "$2" <"$3" | cmp - "$folder/ours"
}
same_as_tr '\0' '\377' "$folder/a file"
same_as_tr '\n' , "$program"
same_as_tr a b "$folder/empty"
test "$(printf 'a;b' | "$program" ';' ,)" = a,b
if "$program" ab c "$program" || "$program" a b "$folder/missing" || "$program" a b "$folder"; then exit 1; fi
