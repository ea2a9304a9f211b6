"""Runs each script once in a folder of its own, and gathers what its witnesses wrote."""
import collections
import dataclasses
import hashlib
import json
import pathlib
import re
import shutil
import threading

from .models import HUNG, SCRIPT, Ending, Model, NotRun, connect
from .places import Place

TRIES = 2
MOST_SECONDS = 120
MOST_SECONDS_WAITING = 80


@dataclasses.dataclass
class Rank:
    number: int
    folder: str
    facts: dict[str, str]
    events: list[str]


@dataclasses.dataclass
class Run:
    place: Place
    folder: pathlib.Path
    refusal: str = ""
    ending: Ending = dataclasses.field(default_factory=lambda: Ending([], [], 0, 0))
    # A step that runs in a loop or an array has a name such as step02.1[7].
    steps: dict[str, list[Rank]] = dataclasses.field(default_factory=dict)
    # The files into which each step printed.
    outputs: dict[str, set[str]] = dataclasses.field(default_factory=dict)
    # What stands before each step's lines, where the script itself keeps them.
    labels: dict[str, set[str]] = dataclasses.field(default_factory=dict)


def read_steps(folder: pathlib.Path) -> dict[str, list[Rank]]:
    steps: dict[str, list[Rank]] = collections.defaultdict(list)
    for path in folder.rglob("seen"):
        for line in path.read_text().splitlines():
            step, member, rank, event, *facts = line.split("\t")
            ranks = steps[step if member == "unset" else f"{step}[{member}]"]
            if event == "started":
                ranks.append(Rank(int(rank), str(path.parent.relative_to(folder)),
                                  dict(fact.split("=", 1) for fact in facts), []))
            else:
                next(each for each in ranks if each.number == int(rank)).events.append(event)
    return {name: sorted(ranks, key=lambda rank: rank.number) for name, ranks in steps.items()}


def read_outputs(folder: pathlib.Path) -> dict[str, set[str]]:
    outputs = collections.defaultdict(set)
    for path in folder.rglob("*"):
        if path.is_file() and not path.is_symlink():
            for step in re.findall(r"output of (step\d+)", path.read_text(errors="replace")):
                outputs[step].add(str(path.relative_to(folder)))
    return outputs


def read_labels(folder: pathlib.Path) -> dict[str, set[str]]:
    labels = collections.defaultdict(set)
    for path in folder.rglob("out.txt"):
        for label, step in re.findall(r"(.*?)output of (step\d+)", path.read_text(errors="replace")):
            labels[step].add(label)
    return labels


class Runner:
    """A script's folder is named for its text and its place, so an earlier round's run is used again."""

    def __init__(self, models: pathlib.Path, witness: pathlib.Path, store: pathlib.Path) -> None:
        self.models_folder = models
        self.witness = witness
        self.store = store
        self.models: dict[Place, Model] = {}
        self.locks: dict[object, threading.Lock] = {}
        self.hangs = 0

    def lock(self, key: object) -> threading.Lock:
        return self.locks.setdefault(key, threading.Lock())

    def model(self, place: Place) -> Model:
        with self.lock(place):
            if place not in self.models:
                self.models[place] = connect(place, self.models_folder)
            return self.models[place]

    def prepare(self, folder: pathlib.Path, text: str) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        for each in (folder, folder / "sub", folder / "sub/sub"):
            each.mkdir(parents=True)
            (each / "witness").symlink_to(self.witness)
        (folder / SCRIPT).write_text(text)

    def run_afresh(self, place: Place, text: str, folder: pathlib.Path) -> Ending:
        """Open MPI sometimes hangs on a busy machine, so a job that hangs has a second try."""
        waits = re.search(r" (fail|catch|meet)\b|^sleep ", text, re.MULTILINE)
        for _ in range(TRIES):
            self.prepare(folder, text)
            ending = self.model(place).run(folder, MOST_SECONDS + (MOST_SECONDS_WAITING if waits else 0))
            if ending.statuses != [HUNG]:
                break
            self.hangs += 1
        return ending

    def run(self, place: Place, text: str) -> Run:
        folder = self.store / f"{place.target}-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
        ending = folder / "ending.json"
        with self.lock(folder):
            if not ending.exists():
                try:
                    ending.write_text(json.dumps(dataclasses.asdict(self.run_afresh(place, text, folder))))
                except NotRun as refusal:
                    return Run(place, folder, refusal=str(refusal))

        return Run(place, folder, ending=Ending(**json.loads(ending.read_text())), steps=read_steps(folder),
                   outputs=read_outputs(folder), labels=read_labels(folder))
