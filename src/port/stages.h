/* The stages of a port, in their order. Each is in the file that is named above it. */
#pragma once

#include "port/state.h"

/* source.c: reads the script, and refuses one that cannot be ported. */
bool port_read_source(Port *port, Error *error);
/* request.c: plans the job on the target. */
bool port_request(Port *port, Error *error);
/* directives.c: the words of the new header, and the job that they ask for. */
bool port_directives(Port *port, Error *error);
/* start.c: the commands for what the source's scheduler arranged before the script's own. */
void port_start(Port *port);
/* launchers.c: each launcher line. */
bool port_launchers(Port *port, Error *error);
/* commands.c: each other command of the source's scheduler or site. */
void port_commands(Port *port);
/* calls.c: marks the other scripts that it runs. */
void port_called_scripts(Port *port);
/* names.c: marks modules and paths. */
void port_site_names(Port *port);
/* site_variables.c: marks the folders that the old site's variables named. */
void port_site_variables(Port *port);
/* variables.c */
void port_variables(Port *port);
/* launchers.c: the variables of single lines. It comes after every mark, which goes above them. */
void port_line_variables(Port *port);
/* header.c: puts the new header in place of the old one. */
void port_header(Port *port);
