/* The longer functions of srun's record. */
#pragma once

#include "launch/resolve.h"

/* srun_read.c */
void srun_finish_reading(LaunchLine *line);
/* Each `NAME=VALUE` of an --export=ALL,NAME=VALUE; none unless all are plain text. */
Strings slurm_added_variables(const char *list);
/* srun_resolve.c */
void srun_resolve(Step *step, const Allocation *job);

/* srun_write.c */
const char *srun_write(const Step *step, const Allocation *job);
/* The options that give the step its GPUs, less those that `given` has. Each starts with a space.
 */
const char *srun_gpu_options(const Step *step, const Step *given, const Allocation *job);
