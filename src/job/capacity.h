/* What one node of a partition can give a job. UNSET is a figure that is not known. */
#pragma once

#include "job/request.h"
#include "site/site.h"

/* How many of the request's CPUs make a core: the site's, unless the request chooses its threads.
 */
Number capacity_threads_counted(const NodeType *type, const Request *request);
/* The site's CPUs in the whole cores that so many tasks take, each with `cpus` of the request's. */
Number capacity_held_cpus(const NodeType *type, const Request *request, Number tasks, Number cpus);
/* The most CPUs that each of the tasks can ask for, out of so many of the site's. */
Number capacity_cpus_per_task(const NodeType *type, const Request *request, Number tasks,
                              Number held);
/* The CPUs that come with the GPUs when the user asks for none; UNSET if none do. */
Number capacity_cpus_with_gpus(const Partition *partition, const NodeType *type, Number gpus);
/* The most CPUs that the site lets go with the GPUs. */
Number capacity_most_cpus_with_gpus(const Partition *partition, const NodeType *type, Number gpus);

/* All that jobs can use of the node's memory. */
Mebibytes capacity_node_memory(const NodeType *type);
/* The most memory that any job may have on the node. */
Mebibytes capacity_memory(const Partition *partition, const NodeType *type);
/* The most memory that the site lets go with the GPUs. */
Mebibytes capacity_memory_with_gpus(const Partition *partition, const NodeType *type, Number gpus);
/* The most that a job with these GPUs and tasks on the node may have. */
Mebibytes capacity_job_memory(const Partition *partition, const NodeType *type, Number gpus,
                              Number tasks);

/* All of the node's GPUs. One with two kinds, such as two sizes of slice, is in a type for each. */
Number capacity_node_gpus(const Partition *partition, const NodeType *type);

/* How many tasks its cores hold at most, with the request's threads and tasks on each. */
Number capacity_tasks_of_one_cpu(const NodeType *type, const Request *request);
/* How many of the request's tasks the node holds. */
Number capacity_tasks(const Partition *partition, const NodeType *type, const Request *request);
/* How many GPUs it can give, each with the CPUs and memory that the request asks for. */
Number capacity_gpus(const Partition *partition, const NodeType *type, const Request *request);
