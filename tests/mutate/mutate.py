#!/usr/bin/env python3
"""Makes seeded one-line changes to src/job, and counts how many of them the unit tests catch.

It works in a copy of the tree, and prints each change that survives. A survivor is either a gap in the
tests, or a change that makes no difference, such as `<=` for `<` between two values that are never equal.
"""

import argparse
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

from changes import Change, find_changes  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
NEEDED_FOR_BUILD = ["Makefile", "kernels", "profiles", "src", "templates", "tests", "tools"]
TESTS = "build/tests/unit-tests"
# A change that leaves a function without its result is no valid program.
CFLAGS = "-O0 -Werror=return-type"

PERCENT_TO_CATCH = 90
# A change can make a loop endless. A limit on CPU time holds on a busy machine too.
MOST_CPU_SECONDS = 30
MOST_MEMORY_BYTES = 1 << 30


def copy_tree(copy: Path) -> None:
    for name in NEEDED_FOR_BUILD:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, symlinks=True)
        else:
            shutil.copy(ROOT / name, copy / name)


def build(copy: Path) -> subprocess.CompletedProcess[bytes]:
    command = ["make", "-s", f"-j{os.cpu_count() or 1}", "BUILD=build", f"CFLAGS={CFLAGS}", TESTS]
    return subprocess.run(command, cwd=copy, capture_output=True)


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def passes(copy: Path, selection: dict[str, str]) -> bool:
    """The tests read the docs and fixtures, so they run in the real tree."""
    result = subprocess.run(
        [copy / TESTS],
        cwd=ROOT,
        env={**os.environ, "CK_FORK": "no", **selection},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=limit_resources,
    )
    return result.returncode == 0


def tests_pass(copy: Path) -> bool:
    """The planner's tables are quick and catch most changes, so they go first."""
    return passes(copy, {"CK_RUN_CASE": "planner"}) and passes(copy, {})


def survives(copy: Path, change: Change) -> bool | None:
    """None if the change does not compile."""
    source = copy / change.path
    object_file = copy / "build" / change.path.with_suffix(".o")
    text = source.read_text()
    compiled = object_file.read_bytes()

    source.write_text(change.apply(text))
    object_file.unlink()
    verdict = tests_pass(copy) if build(copy).returncode == 0 else None

    # The object is written last, so that make does not compile the file again.
    source.write_text(text)
    object_file.write_bytes(compiled)
    return verdict


def draw_changes(copy: Path, seed: int) -> list[Change]:
    paths = sorted(path.relative_to(copy) for path in copy.glob("src/job/*.c"))
    changes = [change for path in paths for change in find_changes(copy, path)]
    random.Random(seed).shuffle(changes)
    return changes


def survivors_in(log: str, changes: list[Change]) -> list[Change]:
    """A change is known by its file and its text, since its line may have moved."""
    def without_line_numbers(text: str) -> str:
        return re.sub(r":\d+$", "", text, flags=re.MULTILINE)

    listed = without_line_numbers(log)
    return [change for change in changes if f"survived: {without_line_numbers(str(change))}\n" in listed]


def try_changes(copy: Path, changes: list[Change], count: int) -> tuple[int, int]:
    """How many compiled, up to `count`, and how many of those were caught."""
    tried = 0
    caught = 0

    for change in changes:
        if tried == count:
            break

        verdict = survives(copy, change)
        if verdict is None:
            continue

        tried += 1
        if verdict:
            print(f"survived: {change}", flush=True)
        else:
            caught += 1
    return tried, caught


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="how many changes to try")
    parser.add_argument("--again", type=Path, metavar="LOG", help="try only the survivors in an earlier run's output")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="hpcgen-mutate-") as folder:
        copy = Path(folder)
        copy_tree(copy)

        built = build(copy)
        if built.returncode != 0:
            sys.exit(f"the unchanged code does not build:\n{built.stderr.decode(errors='replace')}")
        if not tests_pass(copy):
            sys.exit("the unit tests fail on the unchanged code")

        changes = draw_changes(copy, arguments.seed)
        if arguments.again:
            changes = survivors_in(arguments.again.read_text(), changes)
        tried, caught = try_changes(copy, changes, arguments.count)

    print(f"seed {arguments.seed}: the tests caught {caught} of {tried} changes, drawn from {len(changes)}")
    return 0 if tried > 0 and 100 * caught >= PERCENT_TO_CATCH * tried else 1


if __name__ == "__main__":
    sys.exit(main())
