"""Mutation testing with mutmut, on a scratch copy of the tree. See docs/mutation.md."""

import argparse
import ast
import io
import json
import os
import random
import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
EQUIVALENT = ROOT / "tools" / "equivalent_mutants.toml"
# For each part: the tests that must kill its mutants, and the share that they must kill.
PARTS = {
    "formulas": (["tests/formulas"], 1.0),
    "kernel": (["tests/kernel"], 0.9),
    "oracle": (["tests/oracle", "tests/fast"], 0.9),
}
CAUGHT = ("killed", "timeout", "segfault")


@dataclass(frozen=True)
class Survivor:
    """Known by its text, since mutmut's numbers shift with every edit."""

    function: str
    becomes: str


class Prepare(ast.NodeTransformer):
    """Rewrites functions, without a change of meaning, so that mutmut mutates what matters."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        # It would mutate the docstrings of attributes.
        node.body[1:] = [line for line in node.body[1:] if not _is_docstring(line)]
        # It skips decorated functions, so `@cache def f` becomes `def f` and `f = cache(f)`.
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        if {"staticmethod", "classmethod", "overload"} & set(decorators):
            return [node]
        node.decorator_list = []
        calls = [f"{node.name} = {decorator}({node.name})" for decorator in reversed(decorators)]
        return [node, *ast.parse("\n".join(calls)).body]


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def copy_tree(scratch: Path, part: str) -> None:
    """Lay the package out as it is installed, so that the copy hides the original."""
    ignore = shutil.ignore_patterns("__pycache__")
    for name in ("soi_verified", "tests", "docs"):
        shutil.copytree(ROOT / name, scratch / name, ignore=ignore)
    shutil.copytree(ROOT / "proofs", scratch / "soi_verified" / "proofs", ignore=ignore)
    for path in (scratch / "soi_verified" / part).glob("*.py"):
        tree = Prepare().visit(ast.parse(path.read_text(encoding="utf-8")))
        path.write_text(ast.unparse(tree) + "\n", encoding="utf-8")
    shutil.copy(ROOT / "tools" / "mutate_plugin.py", scratch / "conftest.py")
    settings = {
        "source_paths": ["soi_verified"],
        "only_mutate": [f"soi_verified/{part}/*"],
        "also_copy": ["docs", "conftest.py"],
        "pytest_add_cli_args": ["--tb=no", "-p", "no:hypothesispytest"],
        "pytest_add_cli_args_test_selection": PARTS[part][0],
        # Each mutant then starts with empty caches.
        "process_isolation": "forkserver",
        "use_git_change_detection": False,
        # A time-out counts as a kill, so a busy machine must not cause one.
        "timeout_multiplier": 5.0,
        "timeout_constant": 12.0,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    text = "\n".join([project, "[tool.mutmut]", *lines, ""])
    (scratch / "pyproject.toml").write_text(text, encoding="utf-8")


def generate() -> None:
    """Write the mutants without running them, for which mutmut has no command."""
    from mutmut.__main__ import create_mutants
    from mutmut.configuration import reset_config
    from mutmut.utils.file_utils import copy_src_dir

    reset_config()
    copy_src_dir()
    with redirect_stdout(io.StringIO()):
        create_mutants(1)


def statuses() -> dict[str, str]:
    from mutmut.stats import status_by_exit_code

    files = sorted(Path("mutants").rglob("*.meta"))
    codes = [json.loads(path.read_text())["exit_code_by_key"] for path in files]
    return {name: status_by_exit_code[code] for each in codes for name, code in each.items()}


def describe(name: str) -> tuple[Survivor, str]:
    """The mutant, and the line that it replaces."""
    from mutmut.mutation.diff_apply import get_diff_for_mutant

    lines = get_diff_for_mutant(name).splitlines()[2:]
    before, after = (" ".join(s[1:].strip() for s in lines if s[0] == sign) for sign in "-+")
    function = name.partition("__mutmut_")[0].removeprefix("soi_verified.")
    return Survivor(
        function.replace(".xǁ", ".").replace("ǁ", ".").replace(".x_", "."), after
    ), before


def measure(part: str, sample: int | None, seed: int, jobs: int) -> bool:
    """Print the survivors and the score, and return whether the score is enough."""
    generate()
    every = sorted(statuses())
    chosen = sorted(random.Random(seed).sample(every, min(sample or len(every), len(every))))
    command = [sys.executable, "-m", "mutmut", "run", "--max-children", str(jobs)]
    # The path makes the tests' own subprocesses import the mutants too.
    environment = {**os.environ, "PYTHONPATH": str(Path("mutants").resolve())}
    names = chosen if sample else []
    subprocess.run([*command, *names], env=environment, stdout=sys.stderr, check=True)

    listed = tomllib.loads(EQUIVALENT.read_text(encoding="utf-8")).get("mutant", [])
    equivalent = {Survivor(entry["function"], entry["becomes"]) for entry in listed}
    results, counts = statuses(), Counter[str]()
    for name in chosen:
        status = results[name]
        if status not in CAUGHT:
            survivor, before = describe(name)
            if survivor in equivalent:
                status = "equivalent"
            else:
                print(f"{survivor.function} ({status})\n  - {before}\n  + {survivor.becomes}")
        counts[status] += 1
    caught, total = sum(counts[status] for status in CAUGHT), len(chosen) - counts["equivalent"]
    scope = f"a sample of {len(chosen)} (seed {seed})" if len(chosen) < len(every) else "all"
    details = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    print(f"{part}: {scope} of {len(every)} mutants: {details}. Caught {caught} of {total}.")
    return caught >= PARTS[part][1] * total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="by default, each of them")
    parser.add_argument("--sample", type=int, metavar="N", help="try N random mutants of a part")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the sample")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="mutants at a time")
    options = parser.parse_args()
    if min(options.jobs, 1 if options.sample is None else options.sample) < 1:
        parser.error("--sample and --jobs must be at least 1")
    enough = []
    for part in options.part or PARTS:
        with TemporaryDirectory(prefix="soi-mutate-") as scratch, chdir(scratch):
            copy_tree(Path(scratch), part)
            try:
                enough.append(measure(part, options.sample, options.seed, options.jobs))
            except subprocess.CalledProcessError:
                parser.exit(
                    2, f"{part}: mutmut stopped, for the reason above; nothing is measured\n"
                )
    return 0 if all(enough) else 1


if __name__ == "__main__":
    sys.exit(main())
