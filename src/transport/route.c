#include "transport/route.h"

#include "transport/far.h"
#include "util/file.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *route_text(const Route *route)
{
    if (route->ssh)
        return route->ssh;
    return route->rest ? route->rest : "here";
}

bool route_equal(const Route *left, const Route *right)
{
    return text_equal(left->ssh, right->ssh) && text_equal(left->rest, right->rest) &&
           text_equal(left->setting, right->setting) &&
           text_equal(left->federated, right->federated);
}

bool route_sees_files(const Route *route)
{
    return !route->rest || text_starts_with(route->rest, "unix:");
}

/* A setting that was recorded on another machine may name a file that is not here. Slurm's
 * commands would wait a minute for it. */
static bool setting_holds_here(const char *setting)
{
    const char *value = setting + strcspn(setting, "=");
    if (text_starts_with(value, "=local://"))
        return access(value + strlen("=local://"), F_OK) == 0;
    return !text_starts_with(value, "=/") || access(value + 1, R_OK) == 0;
}

static Command directed(const Route *route, const Command *command)
{
    Command result = *command;
    result.set = strings_copy(&command->set);
    if (route->setting && setting_holds_here(route->setting))
        strings_add(&result.set, route->setting);
    return result;
}

bool route_run(const Route *route, const Command *command, Reply *reply, Error *error)
{
    if (route->ssh)
        return far_run(route->ssh, route->folder, command, reply, error);

    Command here = directed(route, command);
    return process_run(&here, reply, error);
}

bool route_run_beside(const Route *route, const Command *command, Reply *reply,
                      const Command *query, Reply *query_reply, Error *error)
{
    Error ignored;
    *query_reply = (Reply){0};
    if (route->ssh) {
        route_run(route, query, query_reply, &ignored);
        return route_run(route, command, reply, error);
    }

    Running running;
    Command here = directed(route, query);
    bool started = process_start(&here, &running, &ignored);
    bool done = route_run(route, command, reply, error);
    if (started)
        process_finish(&running, query_reply, &ignored);
    return done;
}

bool route_interactive(const Route *route, const Command *command, Command *here, Error *error)
{
    *here = *command;
    return !route->ssh || far_interactive(route->ssh, route->folder, command, here, error);
}

static const char *own_name(void)
{
    const char *name = getenv("USER");
    const struct passwd *account = name ? NULL : getpwuid(getuid());
    return text_format("%s", name ? name : account ? account->pw_name : "");
}

bool route_whereabouts(const Route *route, const char **folder, const char **user, Error *error)
{
    if (!route->ssh) {
        *user = own_name();
        return path_current(folder, error);
    }
    Reply reply;
    if (!far_ask(route->ssh, route->folder, "id -un; printf %s \"$PWD\"", &reply, error))
        return false;
    const char *text = buffer_text(&reply.out);
    *user = text_copy(text, strcspn(text, "\n"));
    *folder = text_next_line(text);
    return *folder || FAIL(error, STATUS_SCHEDULER, "%s did not say which folder commands start in",
                           route->ssh);
}
