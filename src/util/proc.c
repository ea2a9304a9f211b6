#include "util/proc.h"

#include "util/file.h"
#include "util/mem.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The fields of /proc/ID/stat, counted from the one after the name. */
enum {
    STATE_FIELD = 0,
    PARENT_FIELD = 1,
    SESSION_FIELD = 3,
    STARTED_FIELD = 19,
    LONGEST_STAT = 1024
};

bool proc_read(pid_t id, Process *process)
{
    Buffer stat;
    if (!file_read_start(text_format("/proc/%d/stat", (int)id), LONGEST_STAT, &stat))
        return false;

    const char *name_end = strrchr(stat.data, ')');
    Strings fields = strings_split(name_end ? name_end + 1 : "", " ");
    if (fields.count <= STARTED_FIELD)
        return false;

    *process = (Process){.id = id,
                         .parent = (pid_t)strtol(fields.items[PARENT_FIELD], NULL, 10),
                         .session = (pid_t)strtol(fields.items[SESSION_FIELD], NULL, 10),
                         .started = strtoll(fields.items[STARTED_FIELD], NULL, 10),
                         .zombie = text_equal(fields.items[STATE_FIELD], "Z")};
    return true;
}

static size_t signal_below(pid_t parent, const Process *all, size_t count, int signal_number)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (all[i].parent != parent)
            continue;
        if (!all[i].zombie && kill(all[i].id, signal_number) == 0)
            found++;
        found += signal_below(all[i].id, all, count, signal_number);
    }
    return found;
}

size_t proc_signal_descendants(int signal_number)
{
    void *mark = mem_mark();
    Strings names;
    Error ignored;
    path_list("/proc", &names, &ignored);

    Process *all = NULL;
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        Number id;
        Process process;
        if (count_parse(names.items[i], &id) && proc_read((pid_t)id, &process))
            APPEND(all, count, process);
    }

    size_t found = signal_below(getpid(), all, count, signal_number);
    mem_free_since(mark);
    return found;
}
