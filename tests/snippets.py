#!/usr/bin/env python3
"""snippets.py INCLUDE_DIR LIBRARY_DIR [PAGE...]: compiles and runs the manual's code, on LANEWORK_DEVICE.

A `c` or `cuda` block is one of these:
- A program, if it has a main.
- Device code, if a line of it declares a kernel. tests/snippets/KERNEL.c gets it as argv[1], and checks its results.
- Statements, which get an open `ctx`; if they call OpenCL, also its `queue`, `context` and `device`. Lines that start
  with #include or LW_STRUCT go to file scope. A block fenced `c continued` is added to the block before it.

A comment that ends a line with printf or puts is what that line prints, but for white space. No Lanework call may fail,
unless its line ends with the status as a comment. Exits with 77 if all is well but there is no nvcc for a `cuda` block.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CHECKED_ELSEWHERE = {"c mpi", "python", "sh", "cmake", "text"}
FENCE = re.compile(r"^[ >]*(?:```+|~~~+)(.*)")
KERNEL = re.compile(r'^[^"\n]*\b(?:LW_KERNEL|__kernel) void (\w+)\(', re.M)
EXPECTED = re.compile(r"(?:\b(?:printf|puts)\(.*/\* |/\* (?=LW_ERROR_))(.*) \*/$", re.M)
FILE_SCOPE = re.compile(r"^(?:#include|LW_STRUCT\().*", re.M)

MAIN = """#include <lanework.h>
#include <math.h>
#include <stdio.h>
{file_scope}
int main(void) {{
    lw_context *ctx;
    if (lw_open(NULL, &ctx)) return 1;
    {setup}
    {{
{statements}
    }}
    return lw_close(ctx);
}}
"""
OPENCL_SETUP = """cl_command_queue queue = lw_stream(ctx);
    cl_context context;
    cl_device_id device;
    if (clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL)) return 1;
    if (clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL)) return 1;"""

# This comes last, so that it hides no missing #include.
REPORTER = """#include <stdio.h>
lw_status reported(lw_status status, const char *file, int line) {{
    static const char *const names[] = {{{names}}};
    if (status) printf(" %s ", names[status]), fprintf(stderr, "%s:%d: %s\\n", file, line, lw_last_error());
    return status;
}}
"""


class Failure(Exception):
    pass


@dataclass
class Snippet:
    place: str
    language: str
    code: str


def snippets_of(page: Path) -> list[Snippet]:
    lines = page.read_text().splitlines(keepends=True)
    fences = [(k, match[1].strip()) for k, line in enumerate(lines) if (match := FENCE.match(line))]
    if len(fences) % 2:
        sys.exit(f"{page}: a fence is not closed")
    found: list[Snippet] = []
    for (first, language), (last, _) in zip(fences[::2], fences[1::2], strict=True):
        place, code = f"{page}:{first + 1}", f'#line {first + 2} "{page}"\n' + "".join(lines[first + 1 : last])
        if language == "c continued" and found:
            found[-1].code += code
        elif language in ("c", "cuda"):
            found.append(Snippet(place, language, code))
        elif language not in CHECKED_ELSEWHERE:
            sys.exit(f"{place}: unknown fence language '{language}'")
    return found


def program_of(snippet: Snippet) -> tuple[str, list[str]]:
    """Returns its source and its arguments."""
    code = snippet.code
    if "int main(" in code:
        return code, []
    if kernel := KERNEL.search(code):
        driver = Path(f"tests/snippets/{kernel[1]}.c")
        if not driver.exists():
            raise Failure(f"there is no {driver} to launch this kernel")
        return f'#line 1 "{driver}"\n{driver.read_text()}', [code.partition("\n")[2]]
    file_scope, setup = FILE_SCOPE.findall(code), ""
    if re.search(r"\bcl[A-Z]", code):
        file_scope, setup = ["#include <CL/cl.h>", *file_scope], OPENCL_SETUP
    return MAIN.format(file_scope="\n".join(file_scope), setup=setup, statements=FILE_SCOPE.sub("", code)), []


def with_reports(source: str, include: Path, folder: Path) -> str:
    """Makes each call that fails print its status, even where the snippet ignores it."""
    if "#include <lanework.h>" not in source:
        return source
    header = (include / "lanework.h").read_text()
    calls = re.findall(r"LW_API lw_status (\w+)\(", header)
    names = re.findall(r"^ +(LW_OK|LW_ERROR_\w+)", header, re.M)
    macros = "".join(f"#define {call}(...) reported({call}(__VA_ARGS__), __FILE__, __LINE__)\n" for call in calls)
    (folder / "reported.h").write_text(
        "#include <lanework.h>\nlw_status reported(lw_status status, const char *file, int line);\n" + macros
    )
    reporter = REPORTER.format(names=", ".join(f'"{name}"' for name in names))
    return source.replace("#include <lanework.h>", '#include "reported.h"') + reporter


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise Failure(f"{command[0]} ended with {result.returncode}\n{result.stdout}{result.stderr}")
    return result


def check(snippet: Snippet, include: Path, library: Path, folder: Path) -> str:
    source, arguments = program_of(snippet)
    needs = "cuda" if snippet.language == "cuda" else "opencl" if "<CL/cl.h>" in source else None
    if needs == "cuda":
        if not shutil.which("nvcc"):
            return "no nvcc"
        name, compiler = "snippet.cu", ["nvcc", "-Xcompiler=-Wall,-Wextra,-Werror"]
        flags = [f"-Xlinker=-rpath={library}", "-lcudart", "-lcublas"]
    else:
        name, compiler = "snippet.c", shlex.split(os.environ.get("CC", "cc"))
        flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-Wl,-rpath,{library}", "-lm"]
        flags += ["-DCL_TARGET_OPENCL_VERSION=120", "-lOpenCL"] if needs else []
    (folder / name).write_text(with_reports(source, include, folder))
    run([*compiler, name, "-o", "snippet", f"-I{include}", f"-L{library}", "-llanework", *flags], folder)
    if needs and needs != os.environ.get("LANEWORK_DEVICE", "").partition(":")[0]:
        return f"compiled; it runs on {needs}"

    result = run(["./snippet", *arguments], folder)
    printed, expected = (" ".join(text.split()) for text in (result.stdout, " ".join(EXPECTED.findall(snippet.code))))
    if printed != expected:
        raise Failure(f"wrong output\nexpected: {expected}\n printed: {printed}\n{result.stderr}")
    return "ran"


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    include, library = (Path(argument).resolve() for argument in sys.argv[1:3])
    pages = [Path(page) for page in sys.argv[3:]] or [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    outcomes = set()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The docs spell the install's headers this way in OpenCL's build options.
        (folder / "PREFIX").mkdir()
        (folder / "PREFIX/include").symlink_to(include)
        for snippet in [snippet for page in pages for snippet in snippets_of(page)]:
            try:
                outcome, why = check(snippet, include, library, folder), ""
            except Failure as failure:
                outcome, why = "FAILED", f": {failure}"
            print(f"{snippet.place}: {outcome}{why}", flush=True)
            outcomes.add(outcome)
    return 1 if "FAILED" in outcomes or "ran" not in outcomes else 77 if "no nvcc" in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
