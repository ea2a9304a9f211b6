#include "dispatch/sync_notes.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool is_compiled(const char *name)
{
    static const char elf_magic[] = {0x7f, 'E', 'L', 'F'};
    Stamp stamp = stamp_here(name);
    bool may_be = S_ISREG(stamp.mode) && ((stamp.mode & S_IXUSR) || text_ends_with(name, ".o"));
    FILE *file = may_be ? fopen(name, "re") : NULL;
    if (!file)
        return false;

    char start[sizeof elf_magic];
    bool has_start = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return has_start && memcmp(start, elf_magic, sizeof start) == 0;
}

static Strings compiled_files(const Strings *names)
{
    Strings compiled = {0};
    for (size_t i = 0; i < names->count; i++)
        if (is_compiled(names->items[i]))
            strings_add(&compiled, names->items[i]);
    return compiled;
}

void sync_note_changes(const SyncChanges *changes, const RemoteFolder *folder, Strings *notes)
{
    Strings sent = sync_changes_to_send(changes);
    const char *place = tree_place(folder);
    if (sent.count > 0)
        strings_format(notes, "sent %s to %s, where the job runs",
                       text_count((Number)sent.count, "file"), place);
    else
        strings_format(notes, "nothing to send to %s, where the job runs", place);

    Strings compiled = compiled_files(&sent);
    if (compiled.count > 0)
        strings_format(notes,
                       "these files were compiled on this machine, and are sent as they are: %s\n  "
                       "if the job should build them, add them to .gitignore and remove them here",
                       tree_name_some(&compiled));

    if (changes->removed.count > 0)
        strings_format(notes, "you deleted these files, so they are removed on the cluster too: %s",
                       tree_name_some(&changes->removed));
    if (changes->orphaned.count > 0)
        strings_format(notes,
                       "you deleted these files, but they stay on the cluster, since a job or a "
                       "build changed them: %s",
                       tree_name_some(&changes->orphaned));
    if (changes->kept.count > 0)
        strings_format(notes,
                       "a job or a build changed these files on the cluster, so this job gets that "
                       "version and not yours: %s\n  to send yours, remove the file on the cluster",
                       tree_name_some(&changes->kept));
}

bool sync_note_left_out(const Strings *words, const TreeFiles *files, const RemoteFolder *folder,
                        Strings *notes, Error *error)
{
    Strings unsent = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *name = tree_inner_name(words->items[i]);
        if (name && *name && !tree_has(files, name) && stamp_here(name).mode)
            strings_add_once(&unsent, name);
    }

    TreeFiles there;
    if (!tree_look_up(folder, &unsent, &there, error))
        return false;

    Strings missing = {0};
    for (size_t i = 0; i < unsent.count; i++)
        if (!tree_has(&there, unsent.items[i]))
            strings_add(&missing, unsent.items[i]);

    if (missing.count > 0)
        strings_format(notes, "the job will not find %s, which git ignores; --copy sends it too",
                       tree_name_some(&missing));
    return true;
}
