/* The folder that holds the records.
 *
 *   jobs/TAG.json, TAG.sh        live jobs and the latest that ended
 *   jobs/TAG.lock                a process is updating the record
 *   jobs/TAG.cancel              whoever is still submitting the job must take it back
 *   archive/NN/ID@TAG.json, .sh  the rest, where NN ends the id
 *   shells/SESSION               what each shell session submitted, for `last` */
#pragma once

#include "util/error.h"

/* Fails for a user with no home. Nothing else in store/ may be used then. */
bool folder_check(Error *error);
const char *folder_path(const char *inside);
/* Makes it with its parents, for the user alone. */
bool folder_make(const char *path, Error *error);
