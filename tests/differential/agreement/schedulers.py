"""The real schedulers: what nodes they have, whether they take a request, and what they record of a script."""
import abc
import functools
import json
import re
from typing import Any

from layouts import (GPU_COUNTS, Layout, Request, chooses_threads, gives_any, has_the_gpus_asked_for, layouts_of,
                     limits_of, other_gres, words_of)
from sites import ANY_MEMORY, MEBIBYTES, Host, Partition, expand_hosts, output_of, run

# What a job asks for, under the keys of `hpcgen script --json` where it has them.
Record = dict[str, Any]

EMPTY_SCRIPT = "#!/bin/sh\n"

# Within every limit of every model, unless a QOS has a shortest time.
SHORT_TIME = 10


class Scheduler(abc.ABC):
    version: str
    submit_command: tuple[str, ...]
    cancel_command: tuple[str, ...]

    def submit(self, script: str, *options: str) -> tuple[str | None, str]:
        """The id of a job that will not start, or None; and what the scheduler said."""
        reply = run(*self.submit_command, *options, text=script)
        return (reply.stdout.strip().split(";")[0] if reply.returncode == 0 else None), reply.stderr.strip()

    def cancel_all(self) -> None:
        run(*self.cancel_command)

    def unnameable_hosts(self) -> set[str]:
        """Hosts that count when a request is judged, but that a request may not name."""
        return set()

    @abc.abstractmethod
    def partitions(self) -> dict[str, dict[str, Host]]:
        """The hosts of each partition."""

    @abc.abstractmethod
    def takes(self, partition: Partition, request: Request) -> bool:
        """Whether it accepts the request in its own words, with the least of whatever the request leaves open."""

    @abc.abstractmethod
    def record(self, job: str) -> Record:
        """What it understood the job to ask for."""


class Slurm(Scheduler):
    submit_command = ("sbatch", "--parsable", "--begin=now+1day")
    cancel_command = ("scancel", "--state=PENDING", "--quiet")

    def __init__(self) -> None:
        self.version = output_of("sbatch", "--version").split()[1]

    def partitions(self) -> dict[str, dict[str, Host]]:
        found: dict[str, dict[str, Host]] = {}
        for line in output_of("sinfo", "-ahN", "-o", "%R %N %X %Y %Z %m %G").splitlines():
            partition, name, sockets, cores, threads, memory, gres = line.split()
            host = Host(int(sockets) * int(cores), int(threads), int(memory), slurm_gres(gres).get("gpu", 0))
            found.setdefault(partition, {})[name] = host
        return found

    def takes(self, partition: Partition, request: Request) -> bool:
        words = words_of(self.translate(partition, request))
        return self.submit(EMPTY_SCRIPT, *partition.directives, *words)[0] is not None

    def cpus_allocated(self, script: str) -> int | None:
        """A pending job's record has only the CPUs that it asks for, and not the whole cores that it would get."""
        _, said = self.submit(script, "--test-only")
        found = re.search(r"using (\d+) processors", said)
        return int(found[1]) if found else None

    @functools.cached_property
    def memory_by_qos(self) -> dict[str, int]:
        """The most that all of a user's jobs may have. A model with no database has no such limits."""
        table = run("sacctmgr", "-nP", "show", "qos", "format=name,maxtresperuser").stdout
        return {name: slurm_mebibytes(size) for name, size in re.findall(r"^(.*)\|.*mem=(\w+)", table, re.MULTILINE)}

    def translate(self, partition: Partition, request: Request) -> Request:
        layout = layouts_of(partition, request)[0]
        dropped = ["gpu-mem", "gpu-type", "force", "share-gpus", "gres"]
        if "pack" in request:
            dropped += ["pack", "array", "ntasks", "ntasks-per-node", *GPU_COUNTS]
        if layout.gpus == 0 or partition.gpu_constraint:
            dropped += GPU_COUNTS
        if request.get("mem") == 0:
            dropped.append("mem")
        native = {name: value for name, value in request.items() if name not in dropped}
        if "pack" in request and "mem" in native:
            native["mem"] = layout.memory

        gres = other_gres(request)
        if layout.gpus and partition.gpu_constraint:
            native["constraint"] = partition.gpu_constraint
        elif layout.gpus and not gives_any(native, *GPU_COUNTS):
            gres["gpu"] = layout.gpus
        if gres:
            native["gres"] = [f"{name}:{count}" for name, count in gres.items()]

        # sbatch takes --ntasks-per-gpu with few other options, so it is given the nodes and tasks that follow from it.
        if native.pop("ntasks-per-gpu", None):
            native["nodes"] = layout.nodes

        # Where a profile counts cores, a CPU of the request is a core, whatever Slurm counts.
        if layout.type.cpus_per_core < layout.type.threads_in_model and not chooses_threads(request):
            native["threads-per-core"] = 1

        wrong_hosts = [host for kind in partition.types if not has_the_gpus_asked_for(request, kind)
                       for host in kind.hosts]
        if 0 < len(wrong_hosts) < len(partition.hosts):
            native["exclude"] = request.get("exclude", []) + wrong_hosts

        native = self.smallest_defaults(partition, native, layout) | native
        return {name: value for name, value in native.items() if name not in partition.forbidden_options}

    def smallest_defaults(self, partition: Partition, native: Request, layout: Layout) -> Request:
        """Slurm's own defaults can break a limit, and would then hide a needless refusal by hpcgen."""
        limits = limits_of(partition, native)
        defaults: Request = {"partition": partition.name, "time": max(SHORT_TIME, limits.min_time)}
        if partition.sole_account:
            defaults["account"] = partition.sole_account
        time_follows_nodes = partition.time_by_nodes or partition.max_node_minutes
        if "nodelist" in native or limits.min_nodes > 1 or time_follows_nodes:
            defaults["nodes"] = layout.nodes
        if not gives_any(native, "ntasks", "ntasks-per-node"):
            defaults["nodes"] = layout.nodes
            defaults["ntasks-per-node"] = layout.tasks
        if not gives_any(native, "cpus-per-task", "cpus-per-gpu"):
            defaults["cpus-per-task"] = layout.cpus_per_task
        if not gives_any(native, "mem", "mem-per-cpu", "mem-per-gpu"):
            defaults["mem"] = partition.min_memory
        return defaults

    def record(self, job: str) -> Record:
        line = output_of("scontrol", "-o", "show", "job", job).splitlines()[0]
        fields = dict(word.split("=", 1) for word in line.split() if "=" in word)
        fields = {name: value for name, value in fields.items() if value != "(null)"}
        nodes = int(fields["NumNodes"].split("-")[0])
        gres = slurm_gres(fields.get("TresPerNode", ""))
        total_gpus = slurm_gres(fields.get("TresPerJob", "")).get("gpu", 0)

        record: Record = {
            "partition": fields["Partition"],
            "account": fields.get("Account"),
            "qos": fields.get("QOS"),
            "nodes": nodes,
            "tasks": int(fields["NumTasks"]),
            "cpus_per_task": int(fields["CPUs/Task"]),
            "gpus_per_node": gres.pop("gpu", total_gpus / nodes),
            "other_gres": gres,
            "threads_per_core": last_count(fields["ReqB:S:C:T"]),
            "tasks_per_core": last_count(fields["NtasksPerN:B:S:C"]),
            "time": slurm_minutes(fields["TimeLimit"]),
            "nodelist": expand_hosts(fields.get("ReqNodeList", "")),
            "exclude": expand_hosts(fields.get("ExcNodeList", "")),
            "features": re.findall(r"\w+", fields.get("Features", "")),
        }
        memory = slurm_mebibytes(fields.get("MinMemoryNode", "0"))
        if memory and "MemPerTres" not in fields:
            record["memory_per_node"] = memory
        return record


def last_count(text: str) -> int | None:
    """Reads counts such as 0:0:*:1, where a star is one that was not given."""
    last = text.split(":")[-1]
    return None if last == "*" else int(last)


def slurm_gres(text: str) -> dict[str, int]:
    """Reads lists such as gres/gpu:h100:2,gres/nvme:100 and gpu:4(S:0-1)."""
    items = re.findall(r"(?:^|,)(?:gres[:/])?(\w+)(?::[A-Za-z][^:]*)?[:=](\d+)", text)
    return {name: int(count) for name, count in items}


def slurm_minutes(text: str) -> int | str:
    if text == "UNLIMITED":
        return "unlimited"
    days, _, clock = text.rpartition("-")
    hours, minutes, _ = clock.split(":")
    return (int(days or 0) * 24 + int(hours)) * 60 + int(minutes)


def slurm_mebibytes(text: str) -> int:
    return int(text) if text.isdigit() else int(float(text[:-1]) * MEBIBYTES[text[-1].lower()])


class Flux(Scheduler):
    version = ""
    submit_command = ("flux", "batch", "--urgency=hold")
    cancel_command = ("flux", "cancel", "--all")

    def unnameable_hosts(self) -> set[str]:
        """The model gives only its first few hosts a broker."""
        return set(expand_hosts(output_of("flux", "resource", "list", "-s", "down", "-no", "{nodelist}").strip()))

    def partitions(self) -> dict[str, dict[str, Host]]:
        found: dict[str, dict[str, Host]] = {}
        columns = "{queue} {nodelist} {nnodes} {ncores} {ngpus}"
        for line in output_of("flux", "resource", "list", "-s", "all", "-no", columns).splitlines():
            queue, hosts, nodes, cores, gpus = line.split()
            # Flux counts neither threads nor memory.
            host = Host(int(cores) // int(nodes), 1, ANY_MEMORY, int(gpus) // int(nodes))
            found[queue] = dict.fromkeys(expand_hosts(hosts), host)
        return found

    def takes(self, partition: Partition, request: Request) -> bool:
        layout = layouts_of(partition, request)[0]
        time = request.get("time", SHORT_TIME)
        common = [f"--queue={partition.name}", "--time-limit=inf" if time == "unlimited" else f"--time-limit={time}m"]
        if "dependency" in request:
            common.append(f"--dependency={request['dependency']}")
        for name, prefix in (("nodelist", "host:"), ("exclude", "-host:")):
            if name in request:
                common.append(f"--requires={prefix}{','.join(request[name])}")

        # Flux counts GPUs only by the slot, so a node's tasks together make one slot.
        slots = [f"--nodes={layout.nodes}", f"--nslots={layout.nodes}", f"--cores-per-slot={layout.cpus}",
                 f"--gpus-per-slot={layout.gpus}"]
        return self.submit(EMPTY_SCRIPT, *common, *slots)[0] is not None

    def record(self, job: str) -> Record:
        jobspec = json.loads(output_of("flux", "job", "info", job, "jobspec"))
        system = jobspec["attributes"]["system"]
        node = jobspec["resources"][0]
        slot = node["with"][0]
        inside = {part["type"]: part["count"] * slot["count"] for part in slot["with"]}

        return {
            "partition": system["queue"],
            "time": system["duration"] / 60,
            "nodes": node["count"],
            "gpus_per_node": inside.get("gpu", 0),
            "cores_per_node": inside["core"],
            "nodelist": constrained_hosts(system.get("constraints", {}), negated=False),
            "exclude": constrained_hosts(system.get("constraints", {}), negated=True),
        }


def constrained_hosts(constraint: dict[str, Any], negated: bool) -> list[str]:
    """The hosts that a Flux constraint names: those under a `not`, or the others."""
    hosts = [] if negated else expand_hosts(",".join(constraint.get("hostlist", [])))
    for term in constraint.get("and", []):
        hosts += constrained_hosts(term, negated)
    for term in constraint.get("not", []):
        hosts += constrained_hosts(term, not negated)
    return hosts
