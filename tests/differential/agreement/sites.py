"""What the test knows about a site. It reads the profile's YAML and asks the scheduler, and never asks hpcgen."""
import dataclasses
import fnmatch
import pathlib
import re
import subprocess
from typing import Any

import yaml

MEBIBYTES = {"m": 1, "g": 1 << 10, "t": 1 << 20}
MINUTES = {"m": 1, "h": 60, "d": 1440}

# Stands in for the memory of a node whose profile gives none.
ANY_MEMORY = 1 << 24


@dataclasses.dataclass(frozen=True)
class Host:
    """A node as the model has it."""
    cores: int
    threads_per_core: int
    memory: int
    gpus: int


@dataclasses.dataclass(frozen=True)
class Limits:
    """Limits on a whole job, from a partition or a QOS. None means that there is no limit."""
    time: int | None
    min_time: int
    nodes: int | None
    min_nodes: int
    cpus: int | None
    gpus: int | None


@dataclasses.dataclass(frozen=True)
class NodeType:
    hosts: dict[str, Host]
    profile_names_hosts: bool
    nodes_on_site: int | None
    feature: str | None
    cpus: int
    cpus_per_core: int
    threads_per_core: int | None
    memory: int
    profile_knows_usable_memory: bool
    memory_in_model: int
    gpus: int | None  # None if there are some, and nobody knows how many
    gpu_names: tuple[str, ...]
    gpu_memory: int | None
    gres_type: str | None
    max_cpus_per_gpu: int | None
    max_memory_per_gpu: int | None
    gres: dict[str, int]

    @property
    def gpu(self) -> tuple[object, ...]:
        """One job can have the GPUs of two types only if this is the same."""
        return self.gpu_names, self.gpu_memory, self.gres_type

    @property
    def threads_in_model(self) -> int:
        return max(host.threads_per_core for host in self.hosts.values())


@dataclasses.dataclass(frozen=True)
class Partition:
    name: str
    types: tuple[NodeType, ...]
    limits: Limits
    time_by_nodes: dict[int, int]
    max_node_minutes: int | None
    max_array_index: int | None
    qos: dict[str, Limits]
    usual_qos: list[str]  # those that hpcgen may choose by itself
    whole_node_qos: list[str]
    account_required: bool
    accounts: list[str]
    other_accounts: list[str]
    sole_account: str | None
    default_time: int
    max_tasks_per_node: int | None
    min_memory: int
    max_memory: int | None
    max_memory_per_cpu: int | None
    default_memory_per_cpu: int | None
    default_memory_per_gpu: int | None
    site_sets_memory: bool
    sharing: str
    min_gpus: int
    one_node_type: bool
    gpu_request: str | None
    gpus_optional: bool
    gpu_constraint: str | None
    unnamed: bool
    directives: list[str]
    forbidden_options: list[str]

    @property
    def hosts(self) -> list[str]:
        """Two types may have the same hosts, if those have two kinds of GPU."""
        return list(dict.fromkeys(host for each in self.types for host in each.hosts))

    def gpus_on_a_whole_node(self, kind: NodeType) -> int:
        return sum(each.gpus or 0 for each in self.types if each.hosts.keys() & kind.hosts.keys())


def run(*words: str, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, input=text, capture_output=True, text=True)


def output_of(*words: str) -> str:
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def least(*limits: int | None) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def quantity(text: str | None, units: dict[str, int]) -> int | None:
    if text in (None, "unlimited"):
        return None
    parts = re.fullmatch(r"([\d.]+)([a-z])b?", str(text).lower())
    if not parts:
        raise ValueError(f"cannot read '{text}'")
    return int(float(parts[1]) * units[parts[2]])


def expand_hosts(text: str) -> list[str]:
    hosts = []
    for prefix, ranges in re.findall(r"([^,\[]+)(?:\[(.*?)\])?", text):
        if not ranges:
            hosts.append(prefix)
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", ranges):
            hosts += [f"{prefix}{number:0{len(first)}}" for number in range(int(first), int(last or first) + 1)]
    return hosts


def read_limits(keys: dict[str, Any]) -> Limits:
    return Limits(time=quantity(keys.get("max_time"), MINUTES), min_time=quantity(keys.get("min_time"), MINUTES) or 1,
                  nodes=keys.get("max_nodes"), min_nodes=keys.get("min_nodes", 1),
                  cpus=keys.get("max_cpus"), gpus=keys.get("max_gpus"))


def read_gpu_names(keys: dict[str, Any]) -> tuple[str, ...]:
    if "gpu_model" not in keys:
        return ()
    vendor = keys.get("gpu_vendor") or ("amd" if keys["gpu_arch"].startswith("gfx") else "nvidia")
    return keys["gpu_model"].lower(), vendor


def hosts_in_model(keys: dict[str, Any], model: dict[str, Host]) -> dict[str, Host]:
    if "hosts" not in keys:
        return model
    return {name: model[name] for name in expand_hosts(keys["hosts"]) if name in model}


def read_node_type(keys: dict[str, Any], model: dict[str, Host]) -> NodeType:
    hosts = hosts_in_model(keys, model)
    cpus_per_core = keys["threads_per_core"] if keys.get("cpu_unit") == "thread" else 1
    return NodeType(
        hosts=hosts,
        profile_names_hosts="hosts" in keys,
        nodes_on_site=len(expand_hosts(keys["hosts"])) if "hosts" in keys else keys.get("nodes"),
        feature=keys.get("feature"),
        cpus=(keys["cores"] - keys.get("reserved_cores", 0)) * cpus_per_core,
        cpus_per_core=cpus_per_core,
        threads_per_core=keys.get("threads_per_core"),
        memory=quantity(keys.get("usable_memory", keys.get("memory")), MEBIBYTES) or ANY_MEMORY,
        profile_knows_usable_memory="usable_memory" in keys and "sure_memory" not in keys,
        memory_in_model=max(host.memory for host in hosts.values()),
        gpus=keys.get("gpus", None if "gpu_model" in keys else 0),
        gpu_names=read_gpu_names(keys),
        gpu_memory=quantity(keys.get("gpu_memory"), MEBIBYTES),
        gres_type=keys.get("gres_type"),
        max_cpus_per_gpu=keys.get("gpu_max_cpus", keys.get("max_cpus_per_gpu")),
        max_memory_per_gpu=quantity(keys.get("gpu_max_memory", keys.get("max_memory_per_gpu")), MEBIBYTES),
        gres=keys.get("gres", {}))


def as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def read_partition(name: str, profile: dict[str, Any], model: dict[str, Host], accounts: list[str]) -> Partition:
    keys = {key: value for key, value in (profile | profile["partitions"][name]).items() if value is not None}
    types = [keys | own for own in keys.get("node_types", {"only": {}}).values()]
    levels = {qos: profile["qos_levels"][qos] for qos in as_list(keys.get("qos", []))}

    patterns = as_list(keys.get("accounts", "*"))
    allowed = [account for account in accounts if any(fnmatch.fnmatchcase(account, each) for each in patterns)]

    return Partition(
        name=name,
        types=tuple(read_node_type(each, model) for each in types if hosts_in_model(each, model)),
        limits=read_limits(keys),
        time_by_nodes={nodes: quantity(time, MINUTES) or 0 for nodes, time in keys.get("time_by_nodes", {}).items()},
        max_node_minutes=keys.get("max_node_minutes"),
        max_array_index=keys.get("max_array_index"),
        qos={qos: read_limits(level) for qos, level in levels.items()},
        usual_qos=[qos for qos, level in levels.items() if level.get("use", "normal") == "normal"],
        whole_node_qos=[qos for qos, level in levels.items() if level.get("whole_nodes")],
        account_required=keys.get("account_required", False),
        accounts=allowed,
        other_accounts=[account for account in accounts if account not in allowed],
        sole_account=patterns[0] if len(patterns) == 1 and patterns[0].isalnum() else None,
        default_time=quantity(keys.get("default_time"), MINUTES) or 60,
        max_tasks_per_node=keys.get("max_tasks_per_node"),
        min_memory=quantity(keys.get("min_memory"), MEBIBYTES) or 1,
        max_memory=quantity(keys.get("max_memory"), MEBIBYTES),
        max_memory_per_cpu=quantity(keys.get("max_memory_per_cpu"), MEBIBYTES),
        default_memory_per_cpu=quantity(keys.get("default_memory_per_cpu"), MEBIBYTES),
        default_memory_per_gpu=quantity(keys.get("default_memory_per_gpu"), MEBIBYTES),
        site_sets_memory=keys.get("memory_request") == "none",
        sharing=keys.get("sharing", "shared"),
        min_gpus=keys.get("min_gpus", 0),
        one_node_type=keys.get("one_node_type", False),
        gpu_request=keys.get("gpu_request"),
        gpus_optional=keys.get("gpus_optional", False),
        gpu_constraint=keys.get("gpu_constraint"),
        unnamed=keys.get("unnamed", False),
        directives=as_list(keys.get("directives", [])),
        forbidden_options=as_list(keys.get("forbidden_options", [])))


def read_profile(path: pathlib.Path) -> dict[str, Any]:
    """`extends` must be a path here, and only the keys at the top are merged."""
    profile: dict[str, Any] = yaml.safe_load(path.read_text())
    if "extends" in profile:
        return read_profile(path.parent / profile["extends"]) | profile
    return profile
