#!/bin/sh
# listed_tests.sh PAGE: each `suite:test` that the page names exists.
set -eu
names=$(tr '`' '\n' <"$1" | grep -xE '[a-z_]+:[a-z][a-z0-9_]+')
for name in $names; do
    grep -qF "TEST(${name#*:})" "tests/test_${name%:*}.c" || { echo "$1 names $name, which is no test" && exit 1; }
done
