#include "port/programs.h"

#include "util/text.h"

bool programs_is_everyday(const char *name)
{
    static const char *const names[] = {
        "",       ".",      ":",     "[",        "[[",      "}",     "awk",    "basename",
        "bc",     "break",  "case",  "cat",      "cd",      "chmod", "conda",  "continue",
        "cp",     "cut",    "date",  "declare",  "dirname", "done",  "echo",   "esac",
        "exit",   "export", "expr",  "false",    "fi",      "find",  "for",    "function",
        "grep",   "gzip",   "head",  "hostname", "ldd",     "let",   "limit",  "ln",
        "local",  "ls",     "mkdir", "ml",       "module",  "mv",    "popd",   "printenv",
        "printf", "pushd",  "pwd",   "qstat",    "qsub",    "read",  "return", "rm",
        "rmdir",  "rsync",  "sed",   "seq",      "set",     "shift", "sleep",  "sort",
        "source", "tail",   "tar",   "tee",      "test",    "touch", "tr",     "trap",
        "true",   "ulimit", "umask", "uname",    "uniq",    "unset", "wait",   "wc",
        "which",  NULL};
    return text_is_among(name, names);
}
