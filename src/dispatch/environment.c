#include "dispatch/environment.h"

#include "util/hash.h"
#include "util/mem.h"
#include "util/text.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

enum {
    CHECKSUM_MODULUS = 65521
};

/* These tell of the login, the terminal or the shell, and differ from one day to the next. */
static const char *const session_variables[] = {
    "_*",     "PWD",      "OLDPWD",       "SHLVL",     "PS[1-4]",    "PROMPT_*",
    "HIST*",  "HOSTNAME", "MOTD_*",       "SSH_*",     "GPG_*",      "KRB5CCNAME",
    "XDG_*",  "DBUS_*",   "DISPLAY",      "WAYLAND_*", "XAUTHORITY", "*TERM",
    "TERM_*", "TERMCAP",  "LC_TERMINAL*", "LS_COLORS", "LINES",      "COLUMNS",
    "TMUX*",  "STY",      "WINDOW*",      "VSCODE_*",  "HPCGEN_*"};

/* A checksum lets a reader of the record test guesses, and so gives a short value away. */
static const char *const secret_variables[] = {"*PASS*",  "*PWD*", "*PW",    "*PIN",   "*SECRET*",
                                               "*TOKEN*", "*KEY*", "*CRED*", "*AUTH*", "*_PROXY"};

static bool matches_any(const char *name, const char *const *patterns, size_t count, int flags)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, flags) == 0)
            return true;
    return false;
}

static bool may_matter(const char *name)
{
    return !matches_any(name, session_variables, COUNT_OF(session_variables), 0) &&
           text_is_word(name, "_");
}

static unsigned checksum_of(const char *name, const char *setting)
{
    if (matches_any(name, secret_variables, COUNT_OF(secret_variables), FNM_CASEFOLD))
        return 0;
    return (unsigned)(hash_bytes(setting, strlen(setting)) % CHECKSUM_MODULUS);
}

static const char *name_of(const char *setting)
{
    return text_copy(setting, strcspn(setting, "="));
}

const char *environment_fingerprint(void)
{
    Strings entries = {0};
    for (char **setting = environ; *setting; setting++) {
        const char *name = name_of(*setting);
        if (may_matter(name))
            strings_format(&entries, "%s=%x", name, checksum_of(name, *setting));
    }

    strings_sort(&entries);
    return strings_join(&entries, " ");
}

static Strings names_of(const Strings *settings)
{
    Strings names = {0};
    for (size_t i = 0; i < settings->count; i++)
        strings_add(&names, name_of(settings->items[i]));
    return names;
}

Strings environment_changes(const char *before, const char *now, const Strings *settings)
{
    Strings old_entries = strings_split(before, " ");
    Strings new_entries = strings_split(now, " ");
    Strings old_names = names_of(&old_entries);
    Strings new_names = names_of(&new_entries);
    Strings overridden = names_of(settings);

    Strings gone = {0};
    for (size_t i = 0; i < old_names.count; i++) {
        const char *name = old_names.items[i];
        if (!strings_contain(&new_names, name) && !strings_contain(&overridden, name))
            strings_format(&gone, "%s (no longer set)", text_visible(name));
    }

    Strings changed = {0};
    Strings added = {0};
    for (size_t i = 0; i < new_names.count; i++) {
        const char *name = new_names.items[i];
        if (strings_contain(&old_entries, new_entries.items[i]) ||
            strings_contain(&overridden, name))
            continue;

        if (strings_contain(&old_names, name))
            strings_add(&changed, name);
        else
            strings_format(&added, "%s (new)", name);
    }

    Strings all = gone;
    strings_extend(&all, &changed);
    strings_extend(&all, &added);
    return all;
}
