/* Adds to a refusal that is about the account how the user finds the right one. */
#pragma once

#include "job/plan.h"
#include "transport/route.h"

/* For a plan that the profile refuses. Nothing is asked of the cluster. */
void accounts_explain_plan(const Plan *refused, bool lists_own_accounts, Error *error);
/* For a job that the scheduler refused. It asks the scheduler for the user's accounts. */
void accounts_explain_submission(const Plan *plan, const Route *route, Error *error);
