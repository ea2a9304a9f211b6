/* The functions of the dialect. Each is in the file that is named above it. */
#pragma once

#include "launch/launcher.h"
#include "port/start.h"
#include "sched/pbs/chunks.h"

#define PBS_NODE_FILE "PBS_NODEFILE"
#define PBS_THREADS "OMP_NUM_THREADS"

/* port_text.c */
void pbs_prepare(Port *port);

/* port_node_file.c */
/* False only if each mention of the node file is known to leave it, and its variable, alone. */
bool pbs_may_change_node_file(const char *text, const ShellScan *scan);
/* The script without those uses of the node file that need no file. */
const char *pbs_simplify_node_file(const char *text, bool lists_hosts_once);

/* port_request.c */
void pbs_spell_out(Port *port);

/* port_logs.c */
void pbs_mark_logs(Port *port);

/* port_calls.c */
void pbs_mark_own_tools(Port *port);

/* port_steps.c */
extern const Launcher pbs_dsh_launcher;
void pbs_finish_step(const Port *port, const LaunchLine *line, Number choice, Step *step);
/* The job has several nodes, and only something that the script calls can be using them. */
bool pbs_hides_launcher(const Port *port);
/* PBS set `threads` for every rank. A line whose ranks have fewer cores gets their number. */
void pbs_fit_threads(Port *port, Number threads);
void pbs_mark_steps(Port *port, const Chunks *chunks);

/* port_start.c */
/* What PBS Pro sets NCPUS and OMP_NUM_THREADS to; UNSET under Torque, which sets neither. */
Number pbs_threads(const Port *port, const Chunks *chunks);
/* A `NAME=VALUE` for those variables of the header from which a launcher line may take a size. */
Strings pbs_given_variables(Port *port);
void pbs_describe_start(Port *port, Start *start);
