"""When hpcgen and the scheduler may differ. docs/refusals.md explains each case.

An excuse sees the site and the request, and nothing that hpcgen said. If it could see that, a needless refusal would
excuse itself.
"""
import dataclasses
from collections.abc import Callable, Sequence

from layouts import (GPU_DETAILS, THREAD_OPTIONS, Layout, Request, cases_at_once, chooses_threads, divide_up, exceeds,
                     fits_a_node, free_hosts, gives_any, gpus_given, has_its_tasks_for_each_gpu,
                     has_the_gpus_asked_for, leaves_cpus_to_others, limits_of, memory_limit, takes_whole_nodes)
from schedulers import Flux, Scheduler, Slurm
from sites import ANY_MEMORY, Host, NodeType, Partition


@dataclasses.dataclass(frozen=True)
class Job:
    scheduler: Scheduler
    partition: Partition
    request: Request
    layout: Layout


@dataclasses.dataclass(frozen=True)
class Excuse:
    name: str
    holds: Callable[[Job], bool]
    plausible_share: float  # of all requests to one site
    forcible: bool = False  # whether --force lifts the refusal


def contradicts_itself(job: Job) -> bool:
    request = job.request
    named = request.get("nodelist", [])
    if named and request.get("nodes", len(named)) != len(named):
        return True
    if set(named) & set(request.get("exclude", [])):
        return True
    if job.layout.gpus == 0 and gives_any(request, *GPU_DETAILS):
        return True
    if "pack" in request:
        several_tasks = request.get("ntasks", 1) > 1 or request.get("ntasks-per-node", 1) > 1
        return several_tasks or job.layout.nodes > cases_at_once(request)
    return job.layout.total_tasks < job.layout.nodes


def has_clashing_task_options(job: Job) -> bool:
    request = job.request
    if "hint" in request and gives_any(request, "threads-per-core", "ntasks-per-core"):
        return True
    if "pack" in request:
        return gives_any(request, "ntasks-per-gpu", "share-gpus")
    if {"ntasks-per-gpu", "gpus-per-task"} <= set(request):
        return True
    return not has_its_tasks_for_each_gpu(request, job.layout)


def has_more_tasks_than_a_core_holds(job: Job) -> bool:
    return job.request.get("ntasks-per-core", 1) > max(1, job.layout.threads // job.layout.cpus_per_task)


def passes_the_share_of_its_gpus(job: Job) -> bool:
    layout = job.layout
    if layout.gpus == 0:
        return False

    # A job that names neither GPUs nor a QOS may be given a whole node, with all of its GPUs.
    if job.partition.whole_node_qos and "qos" not in job.request and gpus_given(job.request) is None:
        layout = dataclasses.replace(layout, gpus=layout.type.gpus or 1)

    # Packed cases may share a core, and so its memory.
    memory = layout.memory
    if {"pack", "mem-per-cpu"} <= set(job.request):
        memory = layout.tasks * layout.cpus_per_task * job.request["mem-per-cpu"]
    return (exceeds(divide_up(layout.cpus, layout.gpus), layout.type.max_cpus_per_gpu)
            or exceeds(divide_up(memory, layout.gpus), layout.type.max_memory_per_gpu))


def passes_memory_that_the_site_sets(job: Job) -> bool:
    partition = job.partition
    layout = job.layout
    if not partition.site_sets_memory or takes_whole_nodes(partition, job.request) or layout.gpus:
        return False
    return exceeds(divide_up(layout.memory, layout.cpus), partition.default_memory_per_cpu)


def needs_nodes_meant_for_another_partition(job: Job) -> bool:
    """The site sets the memory, and only the partition's few larger nodes have as much as was asked for."""
    kind = job.layout.type
    smallest = min(host.memory for host in kind.hosts.values())
    return job.partition.site_sets_memory and smallest <= kind.memory < job.layout.memory <= kind.memory_in_model


def is_routed_elsewhere(job: Job) -> bool:
    return job.partition.unnamed and 0 < job.layout.memory < job.partition.min_memory


def gives_a_forbidden_option(job: Job) -> bool:
    """ARCHER2's GPU jobs may not ask for CPUs. The model refuses only the options that the documents name."""
    return any(name in job.request and name in job.partition.forbidden_options for name in THREAD_OPTIONS)


def has_too_few_gpus_on_a_node(job: Job) -> bool:
    """Roihu's least number of GPUs is read as one for each node by the profile, and for the job by the model."""
    return 0 < job.layout.gpus < job.partition.min_gpus <= job.layout.gpus * job.layout.nodes


def lacks_an_account(job: Job) -> bool:
    partition = job.partition
    return partition.account_required and not partition.sole_account and "account" not in job.request


def lacks_a_gpu(job: Job) -> bool:
    return job.partition.min_gpus > 0 and job.layout.gpus == 0


def has_uneven_gpus(job: Job) -> bool:
    return "pack" not in job.request and job.request.get("gpus", 0) % job.layout.nodes != 0


def passes_a_limit_indirectly(job: Job) -> bool:
    """The scheduler holds --ntasks-per-node and --mem to their limits, but not other options that come to the same."""
    partition = job.partition
    layout = job.layout
    if "ntasks" in job.request and exceeds(layout.tasks, partition.max_tasks_per_node):
        return True
    if gives_any(job.request, "mem-per-cpu", "mem-per-gpu") and layout.memory:
        return layout.memory < partition.min_memory or exceeds(layout.memory, partition.max_memory)
    return False


def passes_a_total_indirectly(job: Job) -> bool:
    """At submission, the scheduler counts neither what comes with whole nodes, nor the CPUs that come with GPUs."""
    limits = limits_of(job.partition, job.request)
    layout = job.layout
    if takes_whole_nodes(job.partition, job.request):
        return (exceeds(layout.nodes * layout.type.cpus, limits.cpus)
                or exceeds(layout.nodes * job.partition.gpus_on_a_whole_node(layout.type), limits.gpus))
    return "cpus-per-gpu" in job.request and exceeds(layout.nodes * layout.cpus, limits.cpus)


def asks_for_ignored_exclusive(job: Job) -> bool:
    return leaves_cpus_to_others(job.partition, job.request, job.layout)


def asks_for_what_flux_lacks(job: Job) -> bool:
    return isinstance(job.scheduler, Flux) and gives_any(job.request, "mail-user", "qos", *THREAD_OPTIONS)


def asks_flux_for_no_time_limit(job: Job) -> bool:
    return isinstance(job.scheduler, Flux) and job.request.get("time") == "unlimited"


def asks_flux_for_too_much_memory(job: Job) -> bool:
    return isinstance(job.scheduler, Flux) and job.layout.memory > memory_limit(job.partition, job.layout.type)


def asks_for_other_gpus(job: Job) -> bool:
    return not has_the_gpus_asked_for(job.request, job.layout.type)


def hosts_among(job: Job, types: Sequence[NodeType]) -> int:
    """How many nodes of these types are large enough, and open to the job."""
    return sum(len(free_hosts(job.request, kind)) for kind in types
               if fits_a_node(job.partition, dataclasses.replace(job.layout, type=kind)))


def needs_unlike_gpus(job: Job) -> bool:
    layout = job.layout
    alike = [kind for kind in job.partition.types if kind.gpu == layout.type.gpu]
    return len(alike) < len(job.partition.types) and layout.gpus > 0 and layout.nodes > hosts_among(job, alike)


def needs_several_types(job: Job) -> bool:
    alike = [kind for kind in job.partition.types if kind.feature == job.layout.type.feature]
    return job.partition.one_node_type and job.layout.nodes > hosts_among(job, alike)


def needs_unequal_shares(job: Job) -> bool:
    """Too few nodes hold an equal share of the tasks, in a partition whose larger nodes could take more."""
    types = job.partition.types
    if "ntasks" not in job.request or len({kind.cpus for kind in types}) == 1:
        return False
    return hosts_among(job, types) < job.layout.nodes


def overwrites_its_log(job: Job) -> bool:
    return {"array", "output"} <= set(job.request) and "open-mode" not in job.request


def is_signalled_as_it_starts(job: Job) -> bool:
    time = job.request.get("time", job.partition.default_time)
    if "signal" not in job.request or time == "unlimited":
        return False
    return bool(int(job.request["signal"].split("@")[1]) >= time * 60)


# hpcgen must refuse these, whatever the scheduler would do.
DELIBERATE_REFUSALS = [
    Excuse("numbers that contradict each other", contradicts_itself, 0.07),
    Excuse("options for tasks that contradict each other", has_clashing_task_options, 0.06),
    Excuse("GPUs that do not divide over the nodes", has_uneven_gpus, 0.03),
    Excuse("an option that Flux lacks", asks_for_what_flux_lacks, 0.25),
    Excuse("no time limit on Flux", asks_flux_for_no_time_limit, 0.02),
    Excuse("one log for a whole array", overwrites_its_log, 0.015),
    Excuse("a signal before the start", is_signalled_as_it_starts, 0.005),
    Excuse("a node's limit, by way of another option", passes_a_limit_indirectly, 0.04, forcible=True),
    Excuse("a job's limit, by way of another option", passes_a_total_indirectly, 0.01, forcible=True),
    Excuse("more tasks than a core holds", has_more_tasks_than_a_core_holds, 0.03, forcible=True),
    Excuse("more than its GPUs' share of a node", passes_the_share_of_its_gpus, 0.2, forcible=True),
    Excuse("more memory than comes with its CPUs", passes_memory_that_the_site_sets, 0.03, forcible=True),
    Excuse("more memory than the usual node", needs_nodes_meant_for_another_partition, 0.02, forcible=True),
    Excuse("too little memory to be routed there", is_routed_elsewhere, 0.06, forcible=True),
    Excuse("a choice of threads where the site sets the CPUs", gives_a_forbidden_option, 0.04, forcible=True),
    Excuse("too few GPUs on each node", has_too_few_gpus_on_a_node, 0.02, forcible=True),
    Excuse("no account, where Slurm has a default", lacks_an_account, 0.02, forcible=True),
    Excuse("no GPU, where the site's jobs all have one", lacks_a_gpu, 0.06, forcible=True),
    Excuse("--exclusive where it is ignored", asks_for_ignored_exclusive, 0.01, forcible=True),
    Excuse("more memory than a Flux node has", asks_flux_for_too_much_memory, 0.06, forcible=True),
    Excuse("GPUs that the nodes do not have", asks_for_other_gpus, 0.02, forcible=True),
    Excuse("nodes with unlike GPUs", needs_unlike_gpus, 0.04, forcible=True),
    Excuse("nodes of several types", needs_several_types, 0.02, forcible=True),
    Excuse("unequal shares of tasks on unlike nodes", needs_unequal_shares, 0.01, forcible=True),
]


def is_slurm_22(job: Job) -> bool:
    return job.scheduler.version.startswith("22.05")


def has_uneven_tasks_that_do_not_fit(job: Job) -> bool:
    layout = job.layout
    return is_slurm_22(job) and layout.total_tasks % layout.nodes != 0 and layout.cpus > layout.type.cpus


def needs_added_cpus_that_do_not_divide(job: Job) -> bool:
    """Above the cap on memory for each CPU, Slurm 26.05 adds as many CPUs to each task, and all must fit the node."""
    cap = job.partition.max_memory_per_cpu
    if not cap or not is_slurm_22(job):
        return False
    layout = job.layout
    return divide_up(layout.memory, cap * layout.tasks) * layout.tasks > layout.type.cpus


def has_more_gpus_than_its_one_node(job: Job) -> bool:
    if isinstance(job.scheduler, Flux) or is_slurm_22(job) or job.layout.nodes > 1 or "gpus" not in job.request:
        return False
    return exceeds(job.layout.gpus, job.layout.type.gpus) or job.layout.memory > job.layout.type.memory


def fits_memory_only_by_the_thread(job: Job) -> bool:
    """A job gets whole cores, and so the memory for all their threads."""
    if isinstance(job.scheduler, Flux) or "mem-per-cpu" not in job.request:
        return False
    layout = job.layout
    return bool(layout.tasks * layout.cpus_per_task * job.request["mem-per-cpu"] <= layout.type.memory < layout.memory)


def has_more_tasks_than_cpus_beside_cpus_per_gpu(job: Job) -> bool:
    return "cpus-per-gpu" in job.request and job.layout.tasks > job.layout.type.cpus


# The scheduler takes these, and hpcgen is right to refuse them.
WRONGLY_TAKEN = [
    Excuse("Slurm takes too many tasks beside --cpus-per-gpu", has_more_tasks_than_cpus_beside_cpus_per_gpu, 0.01),
    Excuse("Slurm 22.05 takes uneven tasks that do not fit", has_uneven_tasks_that_do_not_fit, 0.01),
    Excuse("Slurm 22.05 takes memory whose added CPUs do not divide", needs_added_cpus_that_do_not_divide, 0.01),
    Excuse("Slurm 26.05 takes --gpus that one node cannot hold", has_more_gpus_than_its_one_node, 0.01),
    Excuse("Slurm takes --mem-per-cpu that whole cores pass", fits_memory_only_by_the_thread, 0.01),
]


def passes_assumed_memory(job: Job) -> bool:
    kind = job.layout.type
    is_allowed = kind.memory == ANY_MEMORY or job.layout.memory <= kind.memory
    return not kind.profile_knows_usable_memory and is_allowed and job.layout.memory > kind.memory_in_model


def excludes_unknown_hosts(job: Job) -> bool:
    kind = job.layout.type
    if kind.profile_names_hosts or "exclude" not in job.request:
        return False

    is_too_few = len(free_hosts(job.request, kind)) < job.layout.nodes
    site_has_enough = job.layout.nodes <= max(len(kind.hosts), kind.nodes_on_site or 0)
    return is_too_few and site_has_enough


def shortfalls(layout: Layout, host: Host) -> set[str]:
    needs = {"cores": layout.cores > host.cores, "memory": layout.memory > host.memory, "GPUs": layout.gpus > host.gpus}
    return {name for name, is_short in needs.items() if is_short}


def hosts_that_hold(job: Job) -> list[str]:
    kind = job.layout.type
    return [name for name in free_hosts(job.request, kind) if not shortfalls(job.layout, kind.hosts[name])]


def needs_more_nodes_than_the_model_has(job: Job) -> bool:
    """A few nodes stand for many in some models. One at least must hold the job, and the site must have enough."""
    nodes = job.layout.nodes
    kind = job.layout.type
    is_cut_down = kind.nodes_on_site is None or kind.nodes_on_site > len(kind.hosts)
    return is_cut_down and 0 < len(hosts_that_hold(job)) < nodes and not exceeds(nodes, kind.nodes_on_site)


def needs_the_best_of_unlike_nodes(job: Job) -> bool:
    """The profile gives the most of each resource on any node. Some node has each, but too few have them all."""
    layout = job.layout
    short = [shortfalls(layout, host) for host in layout.type.hosts.values()]
    is_mixed = any(short) and not set.intersection(*short)
    return is_mixed and not layout.type.profile_names_hosts and len(hosts_that_hold(job)) < layout.nodes


def asks_for_unknown_threads(job: Job) -> bool:
    kind = job.layout.type
    return kind.threads_per_core is None and job.layout.threads > kind.threads_in_model


def asks_for_all_of_unknown_threads(job: Job) -> bool:
    kind = job.layout.type
    return kind.threads_per_core is None and kind.threads_in_model > 1 and job.request.get("hint") == "multithread"


def counts_cores_where_the_model_counts_threads(job: Job) -> bool:
    kind = job.layout.type
    return kind.cpus_per_core < kind.threads_in_model and not chooses_threads(job.request)


def qos_of(job: Job) -> str:
    return str(job.request.get("qos", next(iter(job.partition.usual_qos), "")))


def passes_a_limit_only_in_threads(job: Job) -> bool:
    """The documents give limits in cores, and do not say that Slurm counts threads, as the model assumes."""
    layout = job.layout
    threads = layout.type.threads_in_model
    if counts_cores_where_the_model_counts_threads(job):
        rounded = divide_up(layout.cpus, threads) * threads
        return bool(layout.memory <= layout.type.memory_in_model < rounded * job.request.get("mem-per-cpu", 0))

    most = limits_of(job.partition, job.request | {"qos": qos_of(job)}).cpus
    return not exceeds(layout.nodes * layout.cpus, most) and exceeds(layout.total_tasks * layout.cpus_per_task, most)


def needs_cpus_that_only_the_model_adds(job: Job) -> bool:
    """Where memory comes with the CPUs, the model assumes that more of it adds as many CPUs to each task."""
    each = job.partition.default_memory_per_cpu
    if not each or not job.partition.site_sets_memory:
        return False
    layout = job.layout
    return divide_up(layout.memory, each * layout.tasks) * layout.tasks > layout.type.cpus


def passes_the_memory_of_a_qos(job: Job) -> bool:
    """A profile has no key for the memory of a whole job."""
    if not isinstance(job.scheduler, Slurm) or not job.partition.qos:
        return False
    most = job.scheduler.memory_by_qos.get(qos_of(job))
    memory = job.layout.memory or max(kind.memory for kind in job.partition.types)
    return exceeds(job.layout.nodes * memory, most)


def has_gpu_tasks_with_half_a_core(job: Job) -> bool:
    layout = job.layout
    threads = layout.type.threads_in_model if counts_cores_where_the_model_counts_threads(job) else layout.threads
    has_half_a_core = layout.cpus_per_task % threads != 0
    return is_slurm_22(job) and layout.gpus > 0 and layout.total_tasks > 1 and has_half_a_core


def has_a_total_of_gpus_on_named_nodes(job: Job) -> bool:
    if not is_slurm_22(job) or job.partition.gpu_request != "gpus" or "nodelist" not in job.request:
        return False
    return job.layout.nodes > 1 and job.layout.gpus > 1


# The scheduler refuses these, and hpcgen is right to accept them, or cannot know better.
UNFORESEEABLE_REFUSALS = [
    Excuse("memory that only the model rules out", passes_assumed_memory, 0.12),
    Excuse("--exclude of hosts that the profile does not name", excludes_unknown_hosts, 0.04),
    Excuse("more nodes than the model has", needs_more_nodes_than_the_model_has, 0.15),
    Excuse("unlike nodes that the profile does not tell apart", needs_the_best_of_unlike_nodes, 0.06),
    Excuse("threads that the profile does not know", asks_for_unknown_threads, 0.04),
    Excuse("a limit that only threads pass", passes_a_limit_only_in_threads, 0.02),
    Excuse("CPUs that only the model adds", needs_cpus_that_only_the_model_adds, 0.01),
    Excuse("a QOS's limit on memory", passes_the_memory_of_a_qos, 0.02),
    Excuse("Slurm 22.05 refuses GPU tasks with half a core", has_gpu_tasks_with_half_a_core, 0.07),
    Excuse("Slurm 22.05 refuses a total of GPUs on named nodes", has_a_total_of_gpus_on_named_nodes, 0.01),
]

# Both accept these, and the job gets fewer cores than planned. The documents do not say which of the two is right.
FEWER_CORES = [
    Excuse("accepted, with threads that the profile does not know", asks_for_all_of_unknown_threads, 0.03),
    Excuse("accepted, but the model counts threads", counts_cores_where_the_model_counts_threads, 0.3),
]

ALL_EXCUSES = DELIBERATE_REFUSALS + WRONGLY_TAKEN + UNFORESEEABLE_REFUSALS + FEWER_CORES
