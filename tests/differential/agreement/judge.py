"""Gives one request to hpcgen and to the scheduler, and compares their answers."""
import dataclasses
import json
import re
import shlex
from typing import Any

from excuses import DELIBERATE_REFUSALS, FEWER_CORES, UNFORESEEABLE_REFUSALS, WRONGLY_TAKEN, Excuse, Job
from layouts import (Layout, Request, cases_at_once, divide_up, gives_any, gpus_given, layouts_of, limits_of,
                     nodes_given, other_gres, threads_counted, words_of)
from schedulers import Record, Scheduler, Slurm
from sites import Partition, run

ACCEPTED = "accepted by both"
REFUSED = "refused by both"
FORCED = "forced, and refused by the scheduler"
ACCEPTANCES = [ACCEPTED] + [excuse.name for excuse in FEWER_CORES]

# What `hpcgen script --json` prints.
Plan = dict[str, Any]

REFUSAL_STATUSES = (1, 2)

# Kestrel moves a long job from the first to the second.
MOVES = [("hbw", "hbwl")]

# These sites give a GPU to a job that asks for none.
ALWAYS_GIVE_A_GPU = ["isambard-ai"]


class Disagreement(Exception):
    pass


@dataclasses.dataclass(frozen=True)
class Judge:
    scheduler: Scheduler
    site: str
    partitions: dict[str, Partition]

    def command(self, partition: Partition, request: Request) -> list[str]:
        return ["hpcgen", "script", "--json", self.site, f"--partition={partition.name}", *words_of(request), "./prog"]

    def verdict(self, partition: Partition, request: Request) -> str:
        """ACCEPTED, REFUSED, FORCED or the name of an excuse. Anything else raises Disagreement."""
        reply = run(*self.command(partition, request))
        if reply.returncode == 0:
            return self.check_acceptance(partition, request, json.loads(reply.stdout))
        if reply.returncode not in REFUSAL_STATUSES:
            raise Disagreement(f"status {reply.returncode}: {reply.stderr}")

        verdict = self.explain_refusal(partition, request)
        if not verdict:
            why = "--force does not lift the refusal" if "force" in request else "the scheduler accepts what is refused"
            raise Disagreement(f"{why}: {reply.stderr}")
        self.check_offers(partition, request, reply.stderr)
        return verdict

    def excuse(self, excuses: list[Excuse], partition: Partition, request: Request,
               layouts: list[Layout]) -> str | None:
        """An excuse counts only if there is one on every type of node that the job could get."""
        jobs = [Job(self.scheduler, partition, request, layout) for layout in layouts]
        found = [next((excuse.name for excuse in excuses if excuse.holds(job)), None) for job in jobs]
        return found[0] if all(found) else None

    def deliberate_refusal(self, partition: Partition, request: Request) -> str | None:
        excuses = [each for each in DELIBERATE_REFUSALS if not (each.forcible and "force" in request)]
        return self.excuse(excuses, partition, request, layouts_of(partition, request))

    def explain_refusal(self, partition: Partition, request: Request) -> str | None:
        reasons = [self.reason_to_refuse(partition, variant) for variant in under_each_qos(partition, request)]
        if not all(reasons):
            return None
        return next((reason for reason in reasons if reason != REFUSED), REFUSED)

    def reason_to_refuse(self, partition: Partition, request: Request) -> str | None:
        deliberate = self.deliberate_refusal(partition, request)
        if "force" in request and not deliberate:
            return None
        if not self.scheduler.takes(partition, request):
            return REFUSED
        return deliberate or self.excuse(WRONGLY_TAKEN, partition, request, layouts_of(partition, request))

    def check_acceptance(self, partition: Partition, request: Request, plan: Plan) -> str:
        deliberate = [self.deliberate_refusal(partition, variant) for variant in under_each_qos(partition, request)]
        if all(deliberate):
            raise Disagreement(f"accepted as '{plan['summary']}', in spite of {deliberate[0]}")
        planned = {**plan, "time": plan["time"] or "unlimited"}
        compare("asked for", numbers_asked_for(partition, request, plan), planned)

        job, said = self.scheduler.submit(plan["script"])
        if job:
            record = self.scheduler.record(job)
            check_numbers(partition, request, planned, record)
            check_placement(request, record)
            return self.check_cores(partition, request, plan, record)

        excuse = self.excuse(UNFORESEEABLE_REFUSALS, partition, request, planned_layouts(partition, request, plan))
        if excuse:
            return excuse
        if "force" in request and self.is_refused_without_force(partition, request):
            return FORCED
        raise Disagreement(f"accepted as '{plan['summary']}', but the scheduler says: {said}")

    def check_cores(self, partition: Partition, request: Request, plan: Plan, record: Record) -> str:
        """Where a core has several threads, a job on shared nodes must get just the cores that its plan comes to."""
        if not isinstance(self.scheduler, Slurm) or "ntasks" in partition.forbidden_options:
            return ACCEPTED
        check_threads(request, record)

        layout = planned_layouts(partition, request, plan)[0]
        threads = layout.type.threads_in_model
        if threads == 1 or plan["whole_nodes"] or layout.total_tasks % layout.nodes != 0:
            return ACCEPTED

        layout = dataclasses.replace(layout, tasks_per_core=record["tasks_per_core"])
        planned = layout.nodes * layout.cores * threads
        allocated = self.scheduler.cpus_allocated(plan["script"])
        if allocated == planned or (allocated is None and "force" in request):
            return ACCEPTED

        excuse = self.excuse(FEWER_CORES, partition, request, [layout])
        if excuse and allocated and allocated < planned and record["threads_per_core"] != 1:
            return excuse
        raise Disagreement(f"'{plan['summary']}' comes to {planned} threads, and the job would get {allocated}")

    def is_refused_without_force(self, partition: Partition, request: Request) -> bool:
        unforced = {name: value for name, value in request.items() if name != "force"}
        return self.verdict(partition, unforced) not in ACCEPTANCES

    def check_offers(self, partition: Partition, request: Request, refusal: str) -> None:
        offers = re.findall(r"^  (?:try:|or: ) (.*)$", refusal, re.MULTILINE)
        if not offers and deserves_an_offer(partition, request):
            raise Disagreement(f"the refusal offers no command to try: {refusal}")

        for offer in offers:
            words = shlex.split(offer)
            reply = run(*words)
            if reply.returncode != 0:
                raise Disagreement(f"hpcgen refuses its own offer, '{offer}': {reply.stderr}")

            plan = json.loads(reply.stdout)
            offered = self.partitions.get(plan["partition"])
            if not offered or "--force" in words:
                continue

            job, said = self.scheduler.submit(plan["script"])
            kept = options_kept(request, words)
            layouts = planned_layouts(offered, kept, plan)
            if not job and not self.excuse(UNFORESEEABLE_REFUSALS, offered, kept, layouts):
                raise Disagreement(f"the scheduler refuses the offer '{offer}': {said}")


def under_each_qos(partition: Partition, request: Request) -> list[Request]:
    """If the request names no QOS, hpcgen picks one that fits. So a refusal needs a reason under each of them."""
    if "qos" in request or not partition.usual_qos:
        return [request]
    return [request | {"qos": name} for name in partition.usual_qos]


def options_kept(request: Request, offer: list[str]) -> Request:
    """The options of the request that an offer repeats unchanged."""
    pairs = {f"{name}={value}" for name, value in zip(offer, offer[1:])}
    return {name: value for name, value in request.items() if words_of({name: value})[0] in pairs | set(offer)}


def deserves_an_offer(partition: Partition, request: Request) -> bool:
    """An offer changes amounts. It never guesses an account, nor changes the nodes, GPUs or array."""
    if partition.accounts and request.get("account", partition.sole_account) not in partition.accounts:
        return False
    wants_gpus = gpus_given(request) or "ntasks-per-gpu" in request
    if wants_gpus and all(kind.gpus == 0 for kind in partition.types):
        return False
    if other_gres(request) or request.get("array") == str((partition.max_array_index or 0) + 1):
        return False
    if "pack" in request and cases_at_once(request) < limits_of(partition, request).min_nodes:
        return False
    return not gives_any(request, "nodelist", "exclude", "constraint", "gpu-type", "gpu-mem")


def planned_layouts(partition: Partition, request: Request, plan: Plan) -> list[Layout]:
    """The job as it was sent to the scheduler, with its defaults filled in."""
    return [Layout(type=kind, nodes=plan["nodes"], total_tasks=plan["tasks"], tasks=tasks_per_node(plan),
                   cpus_per_task=plan["cpus_per_task"], gpus=plan["gpus_per_node"], memory=plan["memory_per_node"] or 0,
                   threads=threads_counted(request, kind), tasks_per_core=request.get("ntasks-per-core"))
            for kind in partition.types]


def tasks_per_node(plan: Plan) -> int:
    return divide_up(plan["tasks"], plan["nodes"])


def numbers_asked_for(partition: Partition, request: Request, plan: Plan) -> Record:
    """Where the request leaves the nodes or the tasks open, the rest follows from hpcgen's choice of them."""
    keys = {"time": "time", "cpus-per-task": "cpus_per_task", "account": "account"}
    asked: Record = {key: request[name] for name, key in keys.items() if name in request}
    asked["partition"] = partition.name
    nodes = asked["nodes"] = nodes_given(request) or plan["nodes"]

    cases_per_node = 1
    if "pack" in request:
        cases_per_node = tasks_per_node(plan)
    elif "ntasks" in request:
        asked["tasks"] = request["ntasks"]
    elif "ntasks-per-node" in request:
        asked["tasks"] = request["ntasks-per-node"] * nodes
    elif "ntasks-per-gpu" in request:
        asked["tasks"] = request["ntasks-per-gpu"] * plan["gpus_per_node"] * nodes

    if request.get("mem"):
        asked["memory_per_node"] = request["mem"] * cases_per_node

    gpus = gpus_given(request)
    if gpus is None:
        return asked
    if "pack" in request or "gpus-per-task" in request:
        asked["gpus_per_node"] = gpus * tasks_per_node(plan)
    else:
        asked["gpus_per_node"] = gpus / nodes if "gpus" in request else gpus
    return asked


def compare(source: str, wanted: Record, planned: Record) -> None:
    for key, value in wanted.items():
        if key in planned and planned[key] != value:
            raise Disagreement(f"{key}: {value} was {source}, and hpcgen planned {planned[key]}")


def check_numbers(partition: Partition, request: Request, plan: Plan, record: Record) -> None:
    planned = plan | {"cores_per_node": plan["cpus_per_task"] * tasks_per_node(plan)}

    # The scheduler fills in the user's default account, where the site needs none or the job is forced without one.
    if planned["account"] is None and (not partition.accounts or "force" in request):
        del planned["account"]

    # The site chooses the partition, by the job's time and memory.
    if (partition.unnamed and not partition.directives) or (partition.name, record["partition"]) in MOVES:
        del planned["partition"]

    # The site refuses these in a header, so only the launcher is given them.
    if "ntasks" in partition.forbidden_options:
        del planned["tasks"], planned["cpus_per_task"]

    if plan["site"] in ALWAYS_GIVE_A_GPU and plan["gpus_per_node"] == 0:
        del planned["gpus_per_node"]

    # These GPUs are asked for by a feature, so the scheduler counts none.
    if partition.gpu_constraint:
        planned["gpus_per_node"] = 0

    # With GPUs, a task has whole cores only if it asks for all of their threads.
    threads = max(kind.cpus_per_core for kind in partition.types)
    if plan["gpus_per_node"] and record.get("tasks_per_core") == 1 and "cpus_per_task" in planned:
        if record["cpus_per_task"] == divide_up(plan["cpus_per_task"], threads) * threads:
            planned["cpus_per_task"] = record["cpus_per_task"]

    # Above the cap for each CPU, Slurm adds CPUs.
    cap = partition.default_memory_per_cpu if partition.site_sets_memory else partition.max_memory_per_cpu
    if cap and (plan["memory_per_node"] or 0) > cap * planned["cores_per_node"]:
        planned["cpus_per_task"] = max(plan["cpus_per_task"], record["cpus_per_task"])

    compare("recorded", record, planned)


def check_threads(request: Request, record: Record) -> None:
    for name, key in (("threads-per-core", "threads_per_core"), ("ntasks-per-core", "tasks_per_core")):
        if name in request and record[key] != request[name]:
            raise Disagreement(f"--{name} is recorded as {record[key]}")
    if request.get("hint") in ("nomultithread", "compute_bound") and record["threads_per_core"] != 1:
        raise Disagreement(f"the job is recorded with {record['threads_per_core']} threads of each core")


def check_placement(request: Request, record: Record) -> None:
    """hpcgen may narrow the choice of nodes, to keep a job on one kind of GPU, but may not widen it."""
    if "nodelist" in request and set(record["nodelist"]) != set(request["nodelist"]):
        raise Disagreement(f"the job is sent to {record['nodelist']}")
    if not set(request.get("exclude", [])) <= set(record["exclude"]):
        raise Disagreement(f"the job keeps off only {record['exclude']}")
    if "constraint" in request and not set(request["constraint"].split("|")) & set(record["features"]):
        raise Disagreement(f"the job asks for the features {record['features']}")
    if record.get("other_gres", {}) != other_gres(request):
        raise Disagreement(f"the job has the other resources {record['other_gres']}")
    if "qos" in request and record["qos"] not in (request["qos"], None):
        raise Disagreement(f"the job has the QOS {record['qos']}")
