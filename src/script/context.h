/* What templates can name. docs/templates.md lists it. */
#pragma once

#include "job/plan.h"
#include "script/templates.h"

#define PUT(data, key, value) json_object_set_new(data, key, value)

/* The names that a script and `hpcgen env` share. */
json_t *context_of_site(const Site *site, const Partition *partition, const NodeType *type);
bool context_of_plan(Templates *templates, const Plan *plan, json_t **data, Error *error);
/* Adds the names of the partial `body`. `launch` is the launcher's line, or "". */
bool context_of_body(const Plan *plan, const char *launch, json_t *data, Error *error);
/* The text of --run or --batch, or NULL. */
const char *context_own_code(const Plan *plan);
/* The signal that the script passes on, or NULL. */
const char *context_signal(const Plan *plan);
/* The redirections for two log patterns, either of which may be NULL. */
bool context_redirection(const Plan *plan, const char *output, const char *errors, json_t **text,
                         Error *error);
/* The plan's log pattern as a shell word. */
bool context_log_word(const Plan *plan, const char *pattern, const char **word, Error *error);
/* `export`'s operands, from NAME=VALUE. */
json_t *context_exports(const Strings *assignments, ShellDialect dialect);
/* The payload's arguments as shell words, its settings and its files. */
bool context_of_payload(const Plan *plan, json_t **payload, Error *error);

/* A tool that the site provides, for the partial `tool`; NULL if the profile says nothing of it. */
json_t *tool_for_gpus(const NodeType *type, Number vendor, bool with_modules);
json_t *tool_for_mpi(const Partition *partition);
json_t *tool_for_c(const NodeType *type);
/* The newest of the vendor's toolkits, or NULL. */
const char *toolkit_folder(const NodeType *type, Number vendor);
