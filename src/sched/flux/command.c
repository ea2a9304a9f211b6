#include "sched/flux/command.h"

#include "sched/driver.h"
#include "util/hostlist.h"

#include <stdlib.h>
#include <string.h>

bool flux_is_inside_job(void)
{
    return getenv("FLUX_ENCLOSING_ID") || getenv("FLUX_JOB_ID");
}

Strings flux_command(const Route *route, Strings arguments)
{
    Strings words = STRINGS("flux");
    if (!route->ssh && flux_is_inside_job())
        strings_add(&words, "--root");

    strings_extend(&words, &arguments);
    return words;
}

bool flux_says_reply_lost(const char *message)
{
    static const char *const phrases[] = {"Connection reset", "Broken pipe", "No route to host",
                                          NULL};
    return driver_says_any(message, phrases);
}

bool flux_says_unreachable(const char *message)
{
    static const char *const phrases[] = {"Unable to connect",   "flux_open",
                                          "Connection refused",  "Function not implemented",
                                          "No service matching", NULL};
    return driver_says_any(message, phrases);
}

const char *flux_controller(const Route *route)
{
    Strings words = flux_command(route, STRINGS("getattr", "hostlist"));
    Reply reply;
    Error ignored;
    if (!driver_ask(route, words, &reply, &ignored))
        return NULL;

    const char *host = hostlist_first(text_trim(buffer_text(&reply.out)));
    return host ? text_format("Flux at %s", host) : NULL;
}

/* NULL if it does not say. */
static const char *installed_version(const Route *route)
{
    /* An old Flux has no --root, and prints its own version even if no instance answers. */
    Reply reply;
    Error ignored;
    driver_ask(route, STRINGS("flux", "version"), &reply, &ignored);

    Strings words = strings_split(buffer_text(&reply.out), " \t\n");
    if (words.count < 2 || !text_equal(words.items[0], "commands:"))
        return NULL;
    return words.items[1];
}

void flux_explain_version(const Route *route, const char *version, const char *purpose,
                          Error *error)
{
    const char *installed = installed_version(route);
    if (installed && strverscmp(installed, version) < 0)
        error_set(error, error->status, "%s needs Flux %s or newer, and this site has %s", purpose,
                  version, text_visible(installed));
}
