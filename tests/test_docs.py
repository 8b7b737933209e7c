"""The manual's examples run, and its lists are the product's."""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from soi_verified.kernel import bisection, calculus, enclosure, field, rules, subdivision
from soi_verified.kernel.axioms import AXIOMS
from soi_verified.kernel.terms import OPERATIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These two would set up an environment, which needs the network, so they are only rehearsed.
REHEARSALS = f"""
make() {{ command make --dry-run -C {shlex.quote(str(ROOT))} "$@"; }}
pip() {{
    (cd checkout && python -m pip "$@" --dry-run --no-deps --no-index --no-build-isolation)
}}
"""


def blocks(page):
    return re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text())


def with_statuses(script):
    expected = r"(?m)\s+# exit status (\d+)$"
    return re.sub(expected, r' && status=0 || status=$?; test "$status" = \1', script)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_each_block_runs(page, tmp_path, copy_checkout):
    if re.search(r"(?m)^cc ", page.read_text()) and not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    copy_checkout(tmp_path / "checkout")
    program = []
    for language, code in blocks(page):
        script = REHEARSALS + with_statuses(code)
        shell = f"__import__('subprocess').run(['bash', '-e', '-c', {script!r}], check=True)"
        program.append(code if language == "python" else shell)
    (tmp_path / "page.py").write_text("\n".join(program))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        [sys.executable, "page.py"],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-2000:] + run.stderr[-4000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`(?!\])", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_rule_and_axiom_is_listed():
    names = [
        name
        for module in (rules, bisection, calculus, enclosure, field, subdivision)
        for name, member in vars(module).items()
        if inspect.isfunction(member) and "_derive" in member.__code__.co_names
    ]
    page = (ROOT / "docs/trust.md").read_text()
    assert len(names) > 10
    by_record = {f"{kind}-{op}" for kind in ("limit", "derivative") for op in OPERATIONS}
    assert [
        name for name in (*names, *(AXIOMS.keys() - by_record)) if f"`{name}`" not in page
    ] == []


def test_the_guide_shows_the_claim_as_it_is():
    (_, shown), *_ = blocks(ROOT / "docs/adding-a-claim.md")
    assert shown == (ROOT / "proofs/spheres/shapes.py").read_text()
