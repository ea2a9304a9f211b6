"""Compares what two runs' witnesses saw. It reads neither the port nor anything that hpcgen says."""
import collections
import dataclasses
import math
import re
from collections.abc import Iterator

from agreement.sites import expand_hosts

from .models import HUNG
from .places import Place
from .runs import Rank, Run
from .scripts import Promise, Script

THE_JOB = "the job"
NOT_STARTED = "not started"
OUTLIVING = "ranks that outlive a failed one"
FAILURE_STATUS = "status after a rank has failed"
EMPTY_INDEX = "empty index"

# What a witness may write after it has started.
EVENTS = {OUTLIVING: "outlived", "ranks that catch the signal": "caught", "ranks that save their work": "saved",
          "ranks that meet another step": "met"}

# A subject, and its value in the original and in the port.
Fact = tuple[str, object, object]

# Shares of cores are fractions.
ROUNDING = 1e-6


@dataclasses.dataclass(frozen=True)
class Difference:
    step: str
    subject: str
    original: object
    port: object

    def __str__(self) -> str:
        return f"{self.step}: {self.subject}: {str(self.original)[:150]} became {str(self.port)[:150]}"


def label_of(step: str) -> str:
    return re.split(r"[.\[]", step)[0]


def layout(ranks: list[Rank]) -> list[int]:
    """Each rank's node, where nodes are numbered as they first appear."""
    hosts = [rank.facts["host"] for rank in ranks]
    return [list(dict.fromkeys(hosts)).index(host) for host in hosts]


def has_whole_nodes(run: Run) -> bool:
    place = run.place
    return place.whole_nodes or run.ending.cpus == run.ending.nodes * place.cores * place.cpus_per_core


def core_shares(run: Run, ranks: list[Rank]) -> list[float]:
    """A core that several ranks may use is divided among them.

    The models have no cgroups, so a rank may leave its job's cores. Those do not count.
    """
    place = run.place
    cores = [{(rank.facts["host"], int(cpu) % place.cores) for cpu in rank.facts["cpus"].split()} for rank in ranks]
    users = collections.Counter(core for each in cores for core in each)
    most = run.ending.cpus / place.cpus_per_core / len(ranks)
    return [min(sum(1 / users[core] for core in each), most) for each in cores]


def ranks_that_met(run: Run) -> list[Rank]:
    return [rank for ranks in run.steps.values() for rank in ranks if "met" in rank.events]


def visible_gpus(place: Place, rank: Rank) -> list[int]:
    """Each variable chooses among the GPUs that the one before it left."""
    gpus = list(range(place.gpus))
    for names in place.gpu_variables:
        mask = next((rank.facts[name] for name in names.split() if rank.facts[name] != "unset"), None)
        if mask is not None:
            gpus = [gpus[int(word)] for word in mask.split(",") if word.isdigit() and int(word) < len(gpus)]
    return gpus


def gpus_seen(run: Run, ranks: list[Rank]) -> list[set[tuple[str, int]]]:
    return [{(rank.facts["host"], gpu) for gpu in visible_gpus(run.place, rank)} for rank in ranks]


def gpu_counts(seen: list[set[tuple[str, int]]]) -> dict[str, object]:
    return {"in all": len(set().union(*seen)), "each rank": sorted(map(len, seen))}


def without_id(run: Run, text: str) -> str:
    ids = "|".join(map(re.escape, run.ending.ids))
    return re.sub(rf"(?<=[-.])({ids})(?![^-._])", "ID", text)


def meaning(run: Run, rank: Rank, argument: str) -> object:
    """Ids and host names differ from job to job, so what they name is compared."""
    kind, _, value = argument.partition("=")
    if kind == "id" and value in run.ending.ids:
        return "this job's id"
    if kind == "seed" and value.isdigit() and 0 < int(value) < 2**31:
        return "a number of 31 bits"
    if kind == "hosts":
        hosts = expand_hosts(value)
        return f"{len(hosts)} hosts", rank.facts["host"] in hosts
    return argument


def output_files(run: Run, step: str) -> list[str]:
    """The scripts' own names all start with "out". Any other is the scheduler's choice."""
    paths = run.outputs.get(label_of(step), set())
    return sorted({without_id(run, path) if re.search(r"(^|/)out[-.]", path) else "a default" for path in paths})


class Comparison:
    def __init__(self, script: Script, original: Run, port: Run) -> None:
        self.script = script
        self.original = original
        self.port = port

    def differences(self) -> list[Difference]:
        """In the order of the script."""
        if self.port.refusal:
            return [Difference(THE_JOB, "submission", "accepted", self.port.refusal)]

        found = []
        for step in sorted(self.original.steps.keys() | self.port.steps.keys()):
            found += [Difference(step, *each) for each in self.compare_step(step) if each[1] != each[2]]
        return found + [Difference(THE_JOB, *each) for each in self.compare_jobs() if each[1] != each[2]]

    def compare_jobs(self) -> Iterator[Fact]:
        before, after = self.original.ending, self.port.ending
        both_fail = " fail " in self.script.text and not {"0", HUNG} & {*before.statuses, *after.statuses}
        yield FAILURE_STATUS if both_fail else "status", before.statuses, after.statuses
        yield "nodes", before.nodes, after.nodes

        place, header = self.port.place, self.script.header
        cores = after.cpus / place.cpus_per_core
        if place.whole_nodes or self.original.place.whole_nodes:
            return

        # A site has its own number of CPUs for a GPU job that names none.
        takes_default = self.script.uses_gpus and not header.keys() & {"cpus-per-task", "cpus-per-gpu"}
        if "exclusive" in header:
            yield "cores of whole nodes", after.nodes * place.cores, cores
        elif cores > before.cpus and not takes_default:
            yield "cores of the job", before.cpus, cores

    def compare_step(self, step: str) -> Iterator[Fact]:
        before, after = self.original.steps.get(step, []), self.port.steps.get(step, [])
        if not after:
            yield NOT_STARTED, f"{len(before)} ranks", "none"
            return
        if "index=|" in after[0].facts["arguments"]:
            yield EMPTY_INDEX, "a number", "nothing"
        if [rank.number for rank in before] != [rank.number for rank in after]:
            yield "ranks", [rank.number for rank in before], [rank.number for rank in after]
            return

        promise = self.script.promises[label_of(step)]
        yield from self.compare_layouts(promise, before, after)
        yield from self.compare_cores(promise, before, after)
        yield from self.compare_gpus(promise, before, after)
        yield "output", output_files(self.original, step), output_files(self.port, step)
        yield "labels", self.original.labels.get(label_of(step)), self.port.labels.get(label_of(step))
        yield from self.compare_meetings(step)
        for subject, event in EVENTS.items():
            yield subject, sum(event in rank.events for rank in before), sum(event in rank.events for rank in after)

        each_rank = (each for pair in zip(before, after) for each in self.compare_rank(*pair))
        yield from {each[0]: each for each in each_rank if each[1] != each[2]}.values()

    def compare_meetings(self, step: str) -> Iterator[Fact]:
        """Steps that run side by side are owed cores of their own, if they had them."""
        before, after = ranks_that_met(self.original), ranks_that_met(self.port)
        if before and after and "met" in self.original.steps[step][0].events:
            facts = self.compare_cores(self.script.promises[label_of(step)], before, after)
            yield from ((f"{subject} beside another step", old, new) for subject, old, new in facts)

    def compare_layouts(self, promise: Promise, before: list[Rank], after: list[Rank]) -> Iterator[Fact]:
        old, new = layout(before), layout(after)
        is_even = len(set(collections.Counter(old).values())) == 1
        if promise.says_tasks_per_node and is_even:
            yield "nodes of the ranks", old, new
        else:
            yield "nodes", len(set(old)), len(set(new))

    def compare_cores(self, promise: Promise, before: list[Rank], after: list[Rank]) -> Iterator[Fact]:
        owed = min(promise.cores, *core_shares(self.original, before))
        got = min(core_shares(self.port, after))
        if got + ROUNDING < owed:
            yield "cores of a rank", round(owed, 2), round(got, 2)

    def compare_gpus(self, promise: Promise, before: list[Rank], after: list[Rank]) -> Iterator[Fact]:
        if not promise.gpus:
            return

        old, new = gpus_seen(self.original, before), gpus_seen(self.port, after)
        least = [min(len(each), promise.gpus) for each in old]
        owners = len(set(layout(before))) if promise.shares_gpus else len(before)

        # On a whole node, a program with no launcher finds all the GPUs, and mpibind gives a rank those near it.
        has_spare = any(len(each) > promise.gpus for each in old) or self.original.place.scheduler == "flux"
        finds_all = not promise.is_launched and has_whole_nodes(self.port)
        is_enough = all(len(each) >= count for each, count in zip(new, least))
        is_enough &= len(set().union(*new)) >= min(owners * promise.gpus, len(set().union(*old)))
        if not (is_enough and (has_spare or finds_all)):
            yield "GPUs", gpu_counts(old), gpu_counts(new)

    def compare_rank(self, before: Rank, after: Rank) -> Iterator[Fact]:
        yield "folder", before.folder, after.folder
        yield "SETTING", before.facts["SETTING"], after.facts["SETTING"]

        threads = before.facts["OMP_NUM_THREADS"], after.facts["OMP_NUM_THREADS"]
        if "OMP_NUM_THREADS" in self.script.text and not self.are_same_cpus(*threads):
            yield "OMP_NUM_THREADS", *threads

        old, new = before.facts["arguments"].split("|"), after.facts["arguments"].split("|")
        if old[0].startswith("cpus=") and self.are_same_cpus(old[0][5:], new[0][5:]):
            return
        if old[0].startswith("node_cpus=") and self.are_enough_cpus(old[0][10:], new[0][10:]):
            return
        yield ("arguments", [meaning(self.original, before, each) for each in old],
               [meaning(self.port, after, each) for each in new])

    def are_same_cpus(self, old: str, new: str) -> bool:
        """A count of CPUs may stay, or become the count of the same cores where a CPU is a thread."""
        if not (old.isdigit() and new.isdigit()):
            return old == new
        cores = math.ceil(int(old) / self.original.place.cpus_per_core)
        return int(new) in (int(old), cores * self.port.place.cpus_per_core)

    def are_enough_cpus(self, old: str, new: str) -> bool:
        """The CPUs of a whole node are the site's to count."""
        is_whole = has_whole_nodes(self.original) or has_whole_nodes(self.port)
        return new.isdigit() if is_whole else self.are_same_cpus(old, new)
