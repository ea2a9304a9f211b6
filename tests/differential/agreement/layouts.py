"""What a request comes to on a node, by the rules in docs/jobs.md."""
import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

from sites import Limits, NodeType, Partition, least

# Long options without their dashes. Times are minutes, sizes are MiB, and host lists are lists.
Request = dict[str, Any]

GPU_COUNTS = ("gpus", "gpus-per-node", "gpus-per-task")
GPU_DETAILS = ("cpus-per-gpu", "mem-per-gpu", "gpu-mem", "gpu-type", "ntasks-per-gpu")
THREAD_OPTIONS = ("ntasks-per-core", "threads-per-core", "hint")


@dataclasses.dataclass(frozen=True)
class Layout:
    """A job on one type of node. All but `nodes` and `total_tasks` are for its fullest node."""
    type: NodeType
    nodes: int
    total_tasks: int
    tasks: int
    cpus_per_task: int
    gpus: int
    memory: int  # 0 if the request gives no amount
    threads: int  # how many of a task's CPUs are one core
    tasks_per_core: int | None

    @property
    def cores(self) -> int:
        if self.tasks_per_core == 1:
            return self.tasks * divide_up(self.cpus_per_task, self.threads)
        cores = divide_up(self.tasks * self.cpus_per_task, self.threads)
        return max(cores, divide_up(self.tasks, self.tasks_per_core or self.tasks))

    @property
    def cpus(self) -> int:
        """As the profile counts them."""
        return self.cores * self.type.cpus_per_core


def divide_up(amount: int, parts: int) -> int:
    return -(-amount // parts)


def exceeds(amount: int, limit: int | None) -> bool:
    return limit is not None and amount > limit


def gives_any(request: Request, *names: str) -> bool:
    return any(name in request for name in names)


def words_of(request: Request) -> list[str]:
    words = []
    for name, value in request.items():
        text = ",".join(value) if isinstance(value, list) else value
        words.append(f"--{name}" if value is True else f"--{name}={text}")
    return words


def takes_whole_nodes(partition: Partition, request: Request) -> bool:
    return "exclusive" in request or partition.sharing == "whole"


def limits_of(partition: Partition, request: Request) -> Limits:
    """The partition's limits, with those of the named QOS."""
    own = partition.limits
    qos = partition.qos.get(request.get("qos", ""), own)
    return Limits(time=least(own.time, qos.time), min_time=max(own.min_time, qos.min_time),
                  nodes=least(own.nodes, qos.nodes), min_nodes=max(own.min_nodes, qos.min_nodes),
                  cpus=least(own.cpus, qos.cpus), gpus=least(own.gpus, qos.gpus))


def cases_at_once(request: Request) -> int:
    """For the arrays that are drawn with --pack: 1-N, or 1-N%LIMIT."""
    return min(int(number) for number in request["array"].removeprefix("1-").split("%"))


def gres_given(request: Request) -> dict[str, int]:
    items = (item.split(":") for item in request.get("gres", []))
    return {name: int(count) for name, count in items}


def other_gres(request: Request) -> dict[str, int]:
    return {name: count for name, count in gres_given(request).items() if name != "gpu"}


def gpus_given(request: Request) -> int | None:
    """The number in the request's one GPU option."""
    return next((request[name] for name in GPU_COUNTS if name in request), gres_given(request).get("gpu"))


def chooses_threads(request: Request) -> bool:
    return gives_any(request, "threads-per-core", "hint")


def threads_counted(request: Request, kind: NodeType) -> int:
    if "hint" in request:
        return (kind.threads_per_core or 1) if request["hint"] == "multithread" else 1
    return int(request.get("threads-per-core", kind.cpus_per_core))


def gpus_on_a_node(partition: Partition, request: Request, kind: NodeType, nodes: int, tasks: int) -> int:
    given = gpus_given(request)
    if given is not None:
        if gives_any(request, "pack", "gpus-per-task"):
            return given * tasks
        return divide_up(given, nodes) if "gpus" in request else given

    if (kind.gpus == 0 or partition.gpus_optional) and not gives_any(request, *GPU_DETAILS):
        return 0
    if "pack" in request:
        return tasks
    if "ntasks-per-gpu" in request and gives_any(request, "ntasks", "ntasks-per-node"):
        return divide_up(tasks, request["ntasks-per-gpu"])
    if takes_whole_nodes(partition, request):
        return kind.gpus or 1
    return max(1, partition.min_gpus)


def lay_out(partition: Partition, request: Request, kind: NodeType, nodes: int, cases: int = 1) -> Layout:
    """A pack has `cases` on a node. CPUs that are not given count as one."""
    total_tasks = request.get("ntasks", nodes * request.get("ntasks-per-node", 1))
    if "pack" in request:
        total_tasks = min(nodes * cases, max(nodes, cases_at_once(request)))

    tasks = divide_up(total_tasks, nodes)
    gpus = gpus_on_a_node(partition, request, kind, nodes, tasks)
    if "ntasks-per-gpu" in request and not gives_any(request, "ntasks", "ntasks-per-node", "pack"):
        tasks = max(1, gpus) * request["ntasks-per-gpu"]
        total_tasks = request.get("gpus", 0) * request["ntasks-per-gpu"] or tasks * nodes

    cpus_per_task = request.get("cpus-per-task", max(1, request.get("cpus-per-gpu", 0) * gpus // tasks))
    layout = Layout(kind, nodes, total_tasks, tasks, cpus_per_task, gpus, memory=0,
                    threads=threads_counted(request, kind), tasks_per_core=request.get("ntasks-per-core"))
    return dataclasses.replace(layout, memory=memory_asked_for(request, layout))


def memory_asked_for(request: Request, layout: Layout) -> int:
    if "mem" in request:
        return int(request["mem"] * (layout.tasks if "pack" in request else 1))
    if "mem-per-gpu" in request:
        return int(request["mem-per-gpu"] * layout.gpus)

    # A request that chooses its threads means those, and any other all threads of its cores.
    cpus = layout.cpus if layout.threads == layout.type.cpus_per_core else layout.tasks * layout.cpus_per_task
    return int(request.get("mem-per-cpu", 0) * cpus)


def memory_limit(partition: Partition, kind: NodeType) -> int:
    return min(kind.memory, partition.max_memory or kind.memory)


def excesses(partition: Partition, layout: Layout) -> set[str]:
    """What the layout has more of than a node allows."""
    passed = {
        "tasks": exceeds(layout.tasks, partition.max_tasks_per_node),
        "CPUs": exceeds(layout.cpus, layout.type.cpus),
        "GPUs": exceeds(layout.gpus, layout.type.gpus),
        "memory": layout.memory > memory_limit(partition, layout.type),
    }
    return {name for name, is_passed in passed.items() if is_passed}


def fits_a_node(partition: Partition, layout: Layout) -> bool:
    return not excesses(partition, layout)


def has_its_tasks_for_each_gpu(request: Request, layout: Layout) -> bool:
    if "ntasks-per-gpu" not in request:
        return True
    return bool(layout.total_tasks == layout.nodes * layout.gpus * request["ntasks-per-gpu"])


def has_the_gpus_asked_for(request: Request, kind: NodeType) -> bool:
    right_type = "gpu-type" not in request or request["gpu-type"] in kind.gpu_names
    return right_type and request.get("gpu-mem", 0) <= (kind.gpu_memory or 0)


def free_hosts(request: Request, kind: NodeType) -> list[str]:
    """The hosts of this type that --nodelist, --exclude and --constraint leave."""
    if kind.feature and kind.feature not in request.get("constraint", kind.feature).split("|"):
        return []
    return [host for host in kind.hosts
            if host in request.get("nodelist", kind.hosts) and host not in request.get("exclude", [])]


def types_allowed(partition: Partition, request: Request) -> list[NodeType]:
    """If the request allows none, those that come nearest."""
    types = [kind for kind in partition.types if free_hosts(request, kind)] or list(partition.types)
    return [kind for kind in types if has_the_gpus_asked_for(request, kind)] or types


def nodes_given(request: Request) -> int | None:
    return request.get("nodes") or len(request.get("nodelist", [])) or None


def most_spread(request: Request) -> int:
    """On more nodes than this, one would have no task or no GPU."""
    return 1 if "pack" in request else request.get("ntasks") or request.get("gpus") or 1


def spread_tasks(partition: Partition, request: Request, kind: NodeType, counts: range) -> int:
    """The first of these numbers of nodes that holds the tasks. A task that is too large has a node to itself."""
    if "ntasks" not in request:
        return counts[0]

    of_the_node = ["mem", "cpus-per-gpu", "ntasks-per-gpu"]
    if "gpus-per-task" not in request:
        of_the_node += [*GPU_COUNTS, "gres", "mem-per-gpu"]
    of_a_task = {name: value for name, value in request.items() if name not in of_the_node}
    for nodes in counts:
        layout = lay_out(partition, of_a_task, kind, nodes)
        if layout.tasks == 1 or excesses(partition, layout) <= (set() if kind.gpus else {"GPUs"}):
            return nodes
    return counts[-1]


def gpus_that_fit(partition: Partition, request: Request, kind: NodeType) -> int | None:
    """With their CPUs and memory, unless not even one GPU can have those. None if a node sets no limit."""
    if not kind.gpus:
        return None

    cpus = request.get("cpus-per-gpu", 0)
    memory = request.get("mem-per-gpu", cpus * request.get("mem-per-cpu", 0))
    cpus_on_node = kind.cpus // kind.cpus_per_core * threads_counted(request, kind)
    needs = [(cpus, cpus_on_node), (memory, memory_limit(partition, kind))]
    return least(kind.gpus, *(total // each for each, total in needs if 0 < each <= total))


def spread_gpus(partition: Partition, request: Request, kind: NodeType) -> int:
    """The fewest nodes that hold a total of GPUs."""
    total = request.get("gpus", 0)
    if not total and {"ntasks", "ntasks-per-gpu"} <= set(request):
        total = divide_up(request["ntasks"], request["ntasks-per-gpu"])
    on_a_node = gpus_that_fit(partition, request, kind)
    return divide_up(total, on_a_node) if on_a_node else 1


def count_nodes(partition: Partition, request: Request, kind: NodeType) -> int:
    """Those that were asked for, else those that are needed, but no more than are allowed.

    Where --ntasks-per-gpu agrees with the other numbers only on more nodes, or on fewer, the job has that many.
    """
    given = nodes_given(request)
    if given:
        return given

    limits = limits_of(partition, request)
    fewest = least(limits.min_nodes, request.get("ntasks")) or 1
    hosts = sum(len(each.hosts) for each in types_allowed(partition, request))
    most = max(fewest, least(limits.nodes, hosts, most_spread(request)) or 1)
    for_tasks = spread_tasks(partition, request, kind, range(fewest, most + 1))
    needed = min(most, max(for_tasks, spread_gpus(partition, request, kind)))

    nearest_first = itertools.chain([needed], range(needed + 1, most_spread(request) + 1), range(needed - 1, 0, -1))
    return next((nodes for nodes in nearest_first
                 if has_its_tasks_for_each_gpu(request, lay_out(partition, request, kind, nodes))), needed)


def leaves_cpus_to_others(partition: Partition, request: Request, layout: Layout) -> bool:
    """Where --exclusive is ignored, only tasks that use every CPU hold a whole node."""
    return partition.sharing == "always-shared" and "exclusive" in request and layout.cpus < layout.type.cpus


def is_too_small(partition: Partition, request: Request, layout: Layout) -> bool:
    return (0 < layout.memory < partition.min_memory or 0 < layout.gpus < partition.min_gpus
            or leaves_cpus_to_others(partition, request, layout))


def sizes_left_open(partition: Partition, request: Request, kind: NodeType, nodes: int) -> Iterator[Layout]:
    """hpcgen chooses how many packed cases run on a node, and gives tasks the CPUs of a whole node."""
    may_share_nodes = "pack" in request and request.get("mem") != 0
    most_cases = divide_up(cases_at_once(request), nodes) if may_share_nodes else 1
    has_open_cpus = takes_whole_nodes(partition, request) and not gives_any(request, "cpus-per-task", "cpus-per-gpu")
    threads = threads_counted(request, kind)

    for cases in range(1, most_cases + 1):
        layout = lay_out(partition, request, kind, nodes, cases)
        yield layout
        if has_open_cpus:
            for cores in range(1, kind.cpus // kind.cpus_per_core // layout.tasks + 1):
                yield lay_out(partition, request | {"cpus-per-task": cores * threads}, kind, nodes, cases)


def smallest_layout(partition: Partition, request: Request, kind: NodeType) -> Layout:
    """It has the least of whatever the request leaves open, unless the partition takes only a larger job."""
    nodes = count_nodes(partition, request, kind)
    smallest = lay_out(partition, request, kind, nodes)
    if not is_too_small(partition, request, smallest):
        return smallest

    fitting = (each for each in sizes_left_open(partition, request, kind, nodes) if fits_a_node(partition, each))
    return next((each for each in fitting if not is_too_small(partition, request, each)), smallest)


def layouts_on(partition: Partition, request: Request, kind: NodeType) -> list[Layout]:
    """Tasks that would share cores may get whole ones instead, if the job then stays within its limits."""
    sharing = smallest_layout(partition, request, kind)
    is_open = not gives_any(request, "pack", *THREAD_OPTIONS)
    if not is_open or sharing.tasks == 1 or sharing.cpus_per_task % kind.cpus_per_core == 0:
        return [sharing]

    whole = smallest_layout(partition, request | {"ntasks-per-core": 1}, kind)
    if "force" not in request and exceeds(whole.nodes * whole.cpus, limits_of(partition, request).cpus):
        return [sharing]
    return [sharing, whole]


def layouts_of(partition: Partition, request: Request) -> list[Layout]:
    """The ways to run the job, on each type of node that could. If none could, those that come nearest."""
    layouts = [layout for kind in types_allowed(partition, request) for layout in layouts_on(partition, request, kind)]
    if "force" in request:
        return layouts
    return [each for each in layouts if fits_a_node(partition, each)] or layouts
