/* The `flux` command, aimed at the site and not at an allocation around this process. */
#pragma once

#include "transport/route.h"

/* It brought `flux --root`. */
#define FLUX_LEAST_VERSION "0.71"

/* This process runs in a Flux job, where `flux` would mean the job's own instance. */
bool flux_is_inside_job(void);
/* `flux`, any options that aim it, and then `arguments`. */
Strings flux_command(const Route *route, Strings arguments);
/* What a command's error message means: its request may have arrived; or Flux was not reached. */
bool flux_says_reply_lost(const char *message);
bool flux_says_unreachable(const char *message);
/* A Flux instance has no name, so its first host stands for it. NULL if it does not answer. */
const char *flux_controller(const Route *route);
/* If Flux is older than `version`, which `purpose` needs, the error's message says so. */
void flux_explain_version(const Route *route, const char *version, const char *purpose,
                          Error *error);
