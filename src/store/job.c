#include "store/job.h"

#include "util/clock.h"
#include "util/mem.h"

#include <stdlib.h>
#include <string.h>

bool job_make_members(Job *job, Error *error)
{
    Number no_index = UNSET;
    Range range = {.indices = &no_index, .count = 1};
    if (job->indices && !range_parse(job->indices, &range, error))
        return false;

    job->members = mem_alloc(range.count * sizeof *job->members);
    job->member_count = range.count;
    for (size_t i = 0; i < range.count; i++)
        job->members[i] = member_unseen(range.indices[i]);
    return true;
}

Job *job_new_foreign(const char *id, const char *name, Seconds submitted, const char *indices)
{
    Job *job = mem_alloc(sizeof *job);
    *job = (Job){.foreign = true,
                 .id = id,
                 .name = name,
                 .submitted = submitted,
                 .indices = indices,
                 .poll_seconds = UNSET,
                 .sent = UNSET,
                 .asked = UNSET,
                 .origin = {.time = UNSET,
                            .nodes = UNSET,
                            .tasks = UNSET,
                            .cpus_per_node = UNSET,
                            .gpus_per_node = UNSET,
                            .memory_per_node = UNSET}};

    Error ignored;
    return job_make_members(job, &ignored) ? job : NULL;
}

Job *job_copy(const Job *job)
{
    size_t size = job->member_count * sizeof *job->members;
    Job *copy = mem_alloc(sizeof *copy);
    *copy = *job;
    copy->members = memcpy(mem_alloc(size), job->members, size);
    return copy;
}

static int compare_index(const void *index, const void *member)
{
    return number_compare(index, &((const Member *)member)->index);
}

Member *job_member(const Job *job, Number index)
{
    return bsearch(&index, job->members, job->member_count, sizeof *job->members, compare_index);
}

const Member *job_last_member(const Job *job)
{
    return &job->members[job->member_count - 1];
}

const char *job_member_id(const Job *job, const Member *member)
{
    return job->indices ? member->id : job->id;
}

bool job_is_over(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++)
        if (!state_is_over(job->members[i].state))
            return false;
    return true;
}

size_t job_count_in_state(const Job *job, State state)
{
    size_t count = 0;
    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].state == state)
            count++;
    return count;
}

size_t job_count_listed(const Job *job)
{
    size_t count = 0;
    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].listed)
            count++;
    return count;
}

bool job_has_queued_member(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].queued)
            return true;
    return false;
}

Seconds job_last_sent(const Job *job)
{
    return number_max(job->submitted, job->sent);
}

Seconds job_last_news(const Job *job)
{
    return number_max(job->submitted, job->asked / MICROSECONDS_PER_SECOND);
}

static int compare_ages(const void *left, const void *right)
{
    const Job *one = *(Job *const *)left;
    const Job *other = *(Job *const *)right;
    if (one->submitted != other->submitted)
        return number_compare(&one->submitted, &other->submitted);
    if (one->foreign != other->foreign)
        return one->foreign ? 1 : -1;
    return one->foreign ? strverscmp(one->id, other->id) : strcmp(one->tag, other->tag);
}

void jobs_sort(const Jobs *jobs)
{
    if (jobs->count > 1)
        qsort(jobs->items, jobs->count, sizeof(Job *), compare_ages);
}

Job *jobs_with_tag(const Jobs *jobs, const char *tag)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (text_equal(jobs->items[i]->tag, tag))
            return jobs->items[i];
    return NULL;
}

Job *jobs_latest(const Jobs *jobs)
{
    return jobs->items[jobs->count - 1];
}

size_t jobs_count_live(const Jobs *jobs)
{
    size_t live = 0;
    for (size_t i = 0; i < jobs->count; i++)
        if (!job_is_over(jobs->items[i]))
            live++;
    return live;
}
