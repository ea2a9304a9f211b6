/* What a port changes for a step that its line does not show, and so verify.h cannot find. */
#pragma once

#include "port/lines.h"

/* For any line. */
void changes_mark_sizes(Port *port, const PortLine *line);
/* For a line that is written again. */
void changes_mark_launcher(Port *port, const PortLine *line, const Step *step);
/* For a line that has its launcher: keeps its ranks to the GPUs that the job asks for. */
void changes_hide_spare_gpus(Port *port, const PortLine *line);
/* For a line that now starts its program through `env`. */
void changes_mark_program_of_env(Port *port, const PortLine *line);
