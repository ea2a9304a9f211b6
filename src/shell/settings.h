/* The places where a script may set a variable.
 *
 * A program cannot change the shell's variables. That leaves assignments, arithmetic, and the
 * shell's own commands. Of those, only plain assignments, loops over a list and reads are
 * understood. Any other mention of a name there makes its value unknown. */
#pragma once

#include "shell/scan.h"

typedef struct {
    const char *name;
    /* Without quotes; NULL if it cannot be told. */
    const char *text;
    /* The word that sets it. */
    ShellSpan span;
    /* It holds for the rest of the script. */
    bool is_sure;
    /* It may be just a word, and counts only if the script has such a variable. */
    bool is_doubtful;
} ShellSetting;

typedef struct {
    ShellSetting *items;
    size_t count;
    /* A variable that is set before this offset may be changed by a command that does not name it:
     * by a sourced file, or by the likes of `read "$name"`. */
    size_t unseen_end;
} ShellSettings;

ShellSettings settings_find(const char *script, const ShellScan *scan);
