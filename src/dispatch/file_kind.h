/* What an existing file plainly is, by its name and its first bytes. */
#pragma once

#include "util/text.h"

/* "script", "program" or "source file"; NULL for anything else. */
const char *file_kind_of_code(const char *name, const Buffer *start);
/* It has the name of a data or input file, or is no text and is not named as logs are. */
bool file_kind_is_data(const char *name, const Buffer *start);
