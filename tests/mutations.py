#!/usr/bin/env python3
"""Shows that the tests can fail: puts one fault at a time into a copy of the tree, and runs the test for it."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mutation_table import MUTATIONS, Mutation

ROOT = Path(__file__).resolve().parent.parent
PATIENCE_SECONDS = 300
# How tests/support.c reports LW_ERROR_COMPILE.
KERNEL_DID_NOT_COMPILE = "status 2, not"


def mutated_text(mutation: Mutation) -> str:
    text = (ROOT / mutation.path).read_text()
    if (found := text.count(mutation.old)) != 1:
        sys.exit(f"{mutation.name}: {mutation.path} has this {found} times, not once:\n{mutation.old}")
    return text.replace(mutation.old, mutation.new)


def check_test_exists(mutation: Mutation) -> None:
    if f"TEST({mutation.test})" not in (ROOT / f"tests/test_{mutation.suite}.c").read_text():
        sys.exit(f"{mutation.name}: test_{mutation.suite}.c has no {mutation.test}")


def run_or_exit(tree: Path, *command: str) -> str:
    result = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def copy_and_configure(tree: Path) -> None:
    for path in run_or_exit(ROOT, "git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, tree / path)
    options = ["-DLANEWORK_TESTS=ON", "-DLANEWORK_CPU_TARGETS=", "-DCMAKE_BUILD_TYPE=Debug"]
    run_or_exit(tree, "cmake", "-B", "build", *options)


def passes(tree: Path, mutation: Mutation) -> bool:
    """Builds the tree as it is, and runs the mutation's test. A crash or a hang is a failure too."""
    program = f"test_{mutation.suite}"
    run_or_exit(tree, "cmake", "--build", "build", "--target", program)
    environment = os.environ | {
        "LANEWORK_DEVICE": mutation.device,
        "LANEWORK_TEST_FILTER": mutation.test,
        "XDG_CACHE_HOME": str(tree / "build/cache"),
    }
    command = [tree / "build/tests" / program]
    try:
        result = subprocess.run(
            command, cwd=tree, env=environment, capture_output=True, errors="replace", timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        return False
    output = result.stdout + result.stderr
    if KERNEL_DID_NOT_COMPILE in output or "SKIPPED" in output:
        sys.exit(f"{mutation.name}: the test did not get to run its kernel:\n{output}")
    return result.returncode == 0


def is_caught(tree: Path, mutation: Mutation) -> bool:
    if not passes(tree, mutation):
        sys.exit(f"{mutation.name}: {mutation.test} fails without the mutation")
    (tree / mutation.path).write_text(mutated_text(mutation))
    caught = not passes(tree, mutation)
    shutil.copy(ROOT / mutation.path, tree / mutation.path)
    return caught


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only see that each mutation still applies")
    parser.add_argument("words", nargs="*", help="take only the mutations whose name has one of these")
    arguments = parser.parse_args()
    chosen = [m for m in MUTATIONS if any(word in m.name for word in arguments.words or [""])]
    if not chosen:
        parser.error("no mutation has such a name")
    for mutation in chosen:
        mutated_text(mutation)
        check_test_exists(mutation)
    if arguments.check:
        return 0

    survivors = 0
    with tempfile.TemporaryDirectory() as folder:
        copy_and_configure(Path(folder))
        for mutation in chosen:
            caught = is_caught(Path(folder), mutation)
            survivors += not caught
            print(f"{'caught  ' if caught else 'SURVIVED'} {mutation.name}, on {mutation.device}", flush=True)
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
