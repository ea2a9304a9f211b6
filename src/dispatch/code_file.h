/* The code that a job's command runs, behind any wrapper or interpreter. */
#pragma once

#include "transport/route.h"
#include "util/strings.h"

typedef struct {
    /* The command's program, after the likes of `env` and `time`. */
    const char *program;
    /* The file that holds the code, or NULL for the text of `sh -c`. */
    const char *name;
    /* Its start; "" if it is not there, or has not been read. */
    const char *text;
    bool is_shell;
} CodeFile;

/* Reads no file if `route` is NULL. `first_text` is the start of the file that the command's first
 * word names, or NULL if that has not been read. */
bool code_file_read(const Strings *command, const Route *route, const char *folder,
                    const char *first_text, CodeFile *file, Error *error);
/* The launcher that the code calls, or NULL. */
const char *code_file_launcher(const CodeFile *file);
/* That word of the command is the text of `sh -c`. */
bool code_file_is_inline(const Strings *command, size_t position);
