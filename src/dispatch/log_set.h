/* The logs of a job, as they appear while it runs. The set outlives the memory of each round. */
#pragma once

#include "store/job.h"

/* A file that is read as it grows. */
typedef struct {
    const char *path;
    /* For a name with %N, a shell pattern that matches it under any host name; else NULL. */
    const char *any_host;
    /* How much was read, and when the file had been modified then. */
    Number offset, modified;
    /* Of the last bytes that were read. By it, a file that was written anew is known. */
    uint64_t checksum;
    /* For how many more rounds it is looked at. */
    int rounds_left;
} Log;

typedef struct {
    /* In the order of their discovery. */
    Log **items;
    size_t count;
    /* The same, as a tree of search.h, by the name under which each was discovered. */
    void *by_name;
    /* A packed job's results, whose rows say which cases have started. */
    Log results;
} LogSet;

/* Adds the logs of the members and cases that have started. */
bool log_set_discover(LogSet *set, const Job *job, Error *error);
void log_set_free(LogSet *set);
