/* The time, and pauses. */
#pragma once

#include "util/number.h"

/* Since 1970. */
Number clock_microseconds(void);
void clock_pause(Number milliseconds);
