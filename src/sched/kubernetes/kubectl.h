/* The user's kubectl, held to one context and namespace. */
#pragma once

#include "sched/driver.h"

/* A route's `setting` gives this variable the value `NAMESPACE CONTEXT`. */
#define KUBERNETES_VARIABLE "HPCGEN_KUBERNETES"

typedef struct {
    const Route *route;
    const char *context;
    const char *namespace;
    /* The server, its certificate authority and the namespace, which a record has as its job's
     * controller. */
    const char *identity;
} Kubectl;

/* That of the route's setting, or else the user's current one. No server is contacted. */
bool kubectl_open(const Route *route, Kubectl *kubectl, Error *error);
/* As kubectl_open, and fails if the context now leads to another cluster than the job's. */
bool kubectl_open_for(const Route *route, const Job *job, Kubectl *kubectl, Error *error);
/* The whole command for these arguments. */
Strings kubectl_words(const Kubectl *kubectl, Strings arguments);
/* For a command that can be run again. */
bool kubectl_ask(const Kubectl *kubectl, Strings arguments, Reply *reply, Error *error);
/* As driver_complaint, without the lines that only repeat it. */
const char *kubectl_complaint(const Reply *reply);
/* The server says that there is no such object. */
bool kubectl_found_nothing(const Reply *reply);
/* The user lacks the right. */
bool kubectl_was_forbidden(const Reply *reply);
/* The server did not answer, or could not for now. So what was sent may have been done. */
bool kubectl_met_outage(const Reply *reply);
