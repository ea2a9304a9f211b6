#include "sched/kubernetes/kubectl.h"

#include "util/hash.h"

#include <fnmatch.h>
#include <string.h>

enum {
    VIEW_SERVER,
    VIEW_AUTHORITY,
    VIEW_NAMESPACE,
    VIEW_CONTEXT,
    VIEW_COUNT
};

static void read_setting(const char *setting, Kubectl *kubectl)
{
    const char *value = setting ? strchr(setting, '=') : NULL;
    const char *space = value ? strchr(value, ' ') : NULL;
    if (!space)
        return;

    kubectl->namespace = text_copy(value + 1, (size_t)(space - value) - 1);
    kubectl->context = space + 1;
}

static bool explain_lost_context(const Kubectl *kubectl, const Reply *reply, Error *error)
{
    if (!kubectl->context || !strstr(buffer_text(&reply->err), kubectl->context))
        return false;

    return FAIL(error, STATUS_SCHEDULER,
                "%s\n  if it was renamed, 'kubectl config rename-context NEW %s' brings it back; "
                "if it is in another file, set KUBECONFIG",
                error->message, text_visible(kubectl->context));
}

bool kubectl_open(const Route *route, Kubectl *kubectl, Error *error)
{
    *kubectl = (Kubectl){.route = route};
    read_setting(route->setting, kubectl);

    const char *output = "--output=jsonpath={.clusters[0].cluster.server}|"
                         "{.clusters[0].cluster.certificate-authority-data}|"
                         "{.contexts[0].context.namespace}|{.contexts[0].name}";
    Strings words = STRINGS("kubectl", "config", "view", "--minify", "--raw", output);
    if (kubectl->context)
        strings_format(&words, "--context=%s", kubectl->context);

    Reply reply;
    if (!driver_ask(route, words, &reply, error))
        return explain_lost_context(kubectl, &reply, error);

    const char *view[VIEW_COUNT];
    if (!driver_split_row(buffer_text(&reply.out), view, VIEW_COUNT) || !*view[VIEW_SERVER])
        return FAIL(error, STATUS_SCHEDULER, "kubectl's context names no server");

    if (!kubectl->namespace)
        kubectl->namespace = *view[VIEW_NAMESPACE] ? view[VIEW_NAMESPACE] : "default";
    kubectl->context = view[VIEW_CONTEXT];

    /* Private clusters are often all reached through a tunnel at one address. */
    kubectl->identity = text_format("%s (%.8s), namespace %s", view[VIEW_SERVER],
                                    hash_text(view[VIEW_AUTHORITY]), kubectl->namespace);
    return true;
}

bool kubectl_open_for(const Route *route, const Job *job, Kubectl *kubectl, Error *error)
{
    if (!kubectl_open(route, kubectl, error))
        return false;
    if (!text_equal(kubectl->identity, job->controller))
        return FAIL(error, STATUS_SCHEDULER,
                    "the job %s is on %s, and the context %s now leads to %s", job_label(job),
                    job->controller, text_visible(kubectl->context), kubectl->identity);
    return true;
}

Strings kubectl_words(const Kubectl *kubectl, Strings arguments)
{
    Strings words =
        STRINGS("kubectl", text_format("--context=%s", kubectl->context),
                text_format("--namespace=%s", kubectl->namespace), "--request-timeout=60s");
    strings_extend(&words, &arguments);
    return words;
}

bool kubectl_ask(const Kubectl *kubectl, Strings arguments, Reply *reply, Error *error)
{
    CommandResult result =
        driver_run(kubectl->route, kubectl_words(kubectl, arguments), reply, error);
    if (result == COMMAND_FAILED)
        return FAIL(error, STATUS_SCHEDULER, "kubectl failed:%s", kubectl_complaint(reply));
    return result == COMMAND_SUCCEEDED;
}

const char *kubectl_complaint(const Reply *reply)
{
    /* Its library logs each try, in lines like `E0102 08:00:00.000000 12 memcache.go:265] ...`. */
    Reply plain = {.status = reply->status};
    Strings lines = strings_split(buffer_text(&reply->err), "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (fnmatch("[EWI][0-9][0-9][0-9][0-9] *.go:*", lines.items[i], 0) != 0)
            buffer_format(&plain.err, "%s\n", lines.items[i]);
    return driver_complaint(plain.err.length > 0 ? &plain : reply);
}

bool kubectl_found_nothing(const Reply *reply)
{
    return strstr(buffer_text(&reply->err), "(NotFound)") != NULL;
}

bool kubectl_was_forbidden(const Reply *reply)
{
    return strstr(buffer_text(&reply->err), "(Forbidden)") != NULL;
}

bool kubectl_met_outage(const Reply *reply)
{
    /* These are the server's own verdicts, and kubectl's on the user's credentials. */
    static const char *const final_words[] = {"(Forbidden)",
                                              "(Invalid)",
                                              " is invalid",
                                              "(BadRequest)",
                                              "(NotFound)",
                                              "(Unauthorized)",
                                              "(RequestEntityTooLarge)",
                                              "denied the request",
                                              "must be logged in",
                                              "getting credentials",
                                              NULL};
    return !driver_says_any(buffer_text(&reply->err), final_words);
}
