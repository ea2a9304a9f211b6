/* Which launcher lines may run at the same time. */
#pragma once

#include "port/lines.h"

/* Sets each line's `group`. */
void neighbours_find(Port *port);
/* Sets each line's `fits_beside_others`, once the new job is known. */
void neighbours_fit(Port *port);
