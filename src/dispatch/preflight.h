/* What would make a job fail as it starts, found before it waits in the queue. */
#pragma once

#include "job/plan.h"
#include "transport/route.h"

/* `folder` is where the job will run. A missing file that an earlier step may make gives a note. */
bool preflight_program(const Plan *plan, const Route *route, const char *folder, Strings *notes,
                       Error *error);
/* Makes the folders of the logs, and checks that the job can write there and will overwrite
 * nothing but a log. `inputs` are files here that the request was read from. */
bool preflight_logs(const Plan *plan, const Route *route, const char *folder, const char *user,
                    const Strings *inputs, Error *error);
/* The job's code must not start its tasks again, or read an index that it does not get. The program
 * need not be there. `program_text` is its start, or NULL if that has not been read. Without a
 * `route`, no file is read. `notes` may be NULL. */
bool preflight_habits(const Plan *plan, const Route *route, const char *folder,
                      const char *program_text, Strings *notes, Error *error);
/* No word of an array's command names its index as a variable, which nothing would expand. */
bool preflight_index_words(const Plan *plan, Error *error);
/* A launcher starts the PROGRAM, or it is started several times. */
bool preflight_starts_each_task(const Plan *plan);
