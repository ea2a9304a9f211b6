/* A search of several clusters for the user's jobs that hpcgen did not submit. It rides on the
 * queries that follow_list makes anyway. */
#pragma once

#include "dispatch/place.h"
#include "sched/driver.h"

typedef struct {
    /* They are searched even if no recorded job needs a query there. */
    Places places;
    /* Its ids are as the user typed them. With `since`, a job that has ended counts if it was
     * submitted within that time. */
    ForeignSearch search;

    Jobs found;
    /* Why a place did not answer. */
    Strings troubles;
    /* Each scheduler and route is searched once. */
    Places searched;
} Listing;

/* The search for a query at this place; NULL if it needs none. */
const ForeignSearch *listing_begin(Listing *listing, const Place *place, bool asks_after_jobs);
/* Takes what that query found. `answered` is a recorded job that is proved to be there, or NULL. */
void listing_take(Listing *listing, const Place *place, const Job *answered, const Answer *answer);
