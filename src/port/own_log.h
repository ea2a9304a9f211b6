/* A script may read, copy or move the log of its own job. */
#pragma once

#include "port/state.h"

/* If the script names the log that the source gave it unasked, the request asks for that name. */
void own_log_keep_default_name(Port *port);
/* The name of a log has the job's id in it, and the script may spell that name. */
bool own_log_may_be_named_by_id(const Port *port);
