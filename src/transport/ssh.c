#include "transport/ssh.h"

#include "util/file.h"
#include "util/mem.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_SOCKET_FOLDER = 45
};

/* The login runs aside, and only reports its state, so a profile that reads stdin, changes the
 * folder or starts another shell does no harm. Folders that it drops from PATH stay in front. */
const char ssh_login_code[] =
    "case $SHELL in */bash | */zsh | */ksh) hpcgen_shell=$SHELL ;; *) hpcgen_shell=bash ;; esac\n"
    "hpcgen_report='unset PWD OLDPWD SHLVL SSH_AUTH_SOCK KRB5CCNAME hpcgen_report\n"
    " export -p; export -pf; umask -p\n"
    "for limit in c l n s u; do echo ulimit -S$limit $(ulimit -$limit); done'\n"
    "[ -n \"${hpcgen_state-}\" ] ||\n"
    "IFS= read -rd '' hpcgen_state < <(hpcgen_report=$hpcgen_report \"$hpcgen_shell\" -l -c \\\n"
    "    'exec bash --norc -c \"$hpcgen_report\" >&7' 7>&1 </dev/null &>/dev/null; printf '\\0')\n"
    "IFS=: read -ra hpcgen_folders <<<\"$PATH\"\n"
    "shopt -s extglob; eval \"$hpcgen_state\" &>/dev/null; hpcgen_dropped=\n"
    "for hpcgen_folder in \"${hpcgen_folders[@]}\"; do\n"
    "    [[ :$PATH: == *:\"$hpcgen_folder\":* ]] || hpcgen_dropped+=$hpcgen_folder:\n"
    "done\n"
    "PATH=$hpcgen_dropped$PATH\n";

bool ssh_check_host(const char *host, Error *error)
{
    return (text_is_word(host, "@._-:%") && host[0] != '-') ||
           FAIL(error, STATUS_USAGE,
                "'%s' is not [USER@]HOST; ports and jump hosts go in ~/.ssh/config",
                text_visible(host));
}

/* Whoever reaches the socket can use the connection, so its folder must be the user's alone. */
static bool socket_folder(const char **folder, Error *error)
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    bool usable = runtime && text_is_word(runtime, "/._-") &&
                  strlen(runtime) + strlen("/hpcgen") <= LONGEST_SOCKET_FOLDER &&
                  path_is_folder(runtime);
    *folder =
        usable ? path_join(runtime, "hpcgen") : text_format("/tmp/hpcgen-%u", (unsigned)getuid());
    struct stat info;
    mkdir(*folder, 0700);
    return (lstat(*folder, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == getuid() &&
            !(info.st_mode & 077)) ||
           FAIL(error, STATUS_SCHEDULER,
                "%s is not a private folder of yours, so it cannot hold the ssh connection",
                *folder);
}

/* A connection that the user's own settings share is the one to use. */
static bool read_sharing_options(const char *host, Strings *options, Error *error)
{
    Reply settings;
    if (!process_run(&(Command){.argv = STRINGS("ssh", "-G", "--", host)}, &settings, error))
        return false;

    const char *text = buffer_text(&settings.out);
    *options = STRINGS("-oControlMaster=auto");
    if (strstr(text, "\ncontrolpersist no\n"))
        strings_add(options, "-oControlPersist=10m");
    if (strstr(text, "\nconnecttimeout none\n"))
        strings_add(options, "-oConnectTimeout=30");
    if (strstr(text, "\nserveraliveinterval 0\n"))
        strings_add(options, "-oServerAliveInterval=15");
    if (strstr(text, "\ncontrolpath "))
        return true;

    const char *folder;
    if (!socket_folder(&folder, error))
        return false;
    strings_format(options, "-oControlPath=%s/%%C", folder);
    return true;
}

static bool sharing_options(const char *host, Strings *options, Error *error)
{
    static char *known_host;
    static char *known_options;
    if (text_equal(host, known_host)) {
        *options = strings_split(known_options, " ");
        return true;
    }

    if (!read_sharing_options(host, options, error))
        return false;

    mem_free(known_host);
    mem_free(known_options);
    known_host = mem_keep(text_format("%s", host));
    known_options = mem_keep(text_format("%s", strings_join(options, " ")));
    return true;
}

bool ssh_words(const char *host, bool terminal, const char *far_command, Strings *argv,
               Error *error)
{
    Strings options;
    if (!sharing_options(host, &options, error))
        return false;

    Strings rest = STRINGS("--", host, far_command);
    *argv = STRINGS("ssh", terminal ? "-t" : "-T", "-oRemoteCommand=none");
    strings_extend(argv, &options);
    strings_extend(argv, &rest);
    return true;
}

/* Octal escapes pass through any login shell unchanged, csh too. */
const char *ssh_for_any_shell(const char *code)
{
    Buffer escaped = {0};
    for (const unsigned char *at = (const unsigned char *)code; *at; at++) {
        bool plain = text_is_word((char[]){(char)*at, 0}, " _./=:,-");
        buffer_format(&escaped, plain ? "%c" : "\\%03o", *at);
    }
    return text_format("bash --norc -c 'eval \"$(printf \" %s\")\"'", buffer_text(&escaped));
}
