"""Runs the Python in the manual. A comment that ends a line with print is what it prints."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SNIPPETS = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, code in enumerate(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S))
]
assert SNIPPETS


@pytest.mark.parametrize("code", SNIPPETS)
def test_snippet(code, capsys):
    for module in re.findall(r"^import (torch|jax|cupy)", code, re.M):
        pytest.importorskip(module)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)
