#include "util/range.h"

#include "util/mem.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* A range as it is written, before its indices are listed. */
typedef struct {
    Run *runs;
    size_t count;
    Number throttle;
} WrittenRange;

/* If the text has `separator`, reads the number after it and cuts both off. */
static bool cut_number(char *text, char separator, Number *number)
{
    char *at = strchr(text, separator);
    if (!at)
        return true;

    *at = '\0';
    return count_parse(at + 1, number);
}

/* FIRST[-LAST[:STEP]]. */
static bool parse_run(char *text, Run *run)
{
    Number last = UNSET;
    Number step = UNSET;
    if (!cut_number(text, ':', &step) || !cut_number(text, '-', &last))
        return false;
    if (!count_parse(text, &run->first))
        return false;
    if (is_set(step) && !is_set(last))
        return false;

    run->last = number_or(last, run->first);
    run->step = number_or(step, 1);
    return run->step > 0 && run->last >= run->first;
}

static bool parse_written(const char *text, WrittenRange *written)
{
    *written = (WrittenRange){.throttle = UNSET};

    char *rest = text_trim(text);
    if (!cut_number(rest, '%', &written->throttle))
        return false;
    if (written->throttle == 0)
        written->throttle = UNSET;

    while (rest) {
        Run run;
        if (!parse_run(text_trim(strsep(&rest, ",")), &run))
            return false;
        APPEND(written->runs, written->count, run);
    }
    return true;
}

bool range_is_well_formed(const char *text)
{
    WrittenRange written;
    return parse_written(text, &written);
}

/* False if the range becomes too large. */
static bool add_indices(Range *range, const Run *run)
{
    for (Number index = run->first; index <= run->last; index += run->step) {
        if (range->count == RANGE_MOST_INDICES)
            return false;
        APPEND(range->indices, range->count, index);
    }
    return true;
}

static void sort_unique(Range *range)
{
    if (range->count < 2)
        return;

    qsort(range->indices, range->count, sizeof *range->indices, number_compare);

    size_t kept = 1;
    for (size_t i = 1; i < range->count; i++)
        if (range->indices[i] != range->indices[kept - 1])
            range->indices[kept++] = range->indices[i];
    range->count = kept;
}

bool range_parse(const char *text, Range *range, Error *error)
{
    *range = (Range){.throttle = UNSET};

    WrittenRange written;
    if (!parse_written(text, &written))
        return FAIL(error, STATUS_USAGE, "'%s' is not a set of indices; write %s",
                    text_visible(text), RANGE_EXAMPLES);

    range->throttle = written.throttle;
    for (size_t i = 0; i < written.count; i++)
        if (!add_indices(range, &written.runs[i]))
            return FAIL(error, STATUS_USAGE, "an array holds at most %d indices",
                        RANGE_MOST_INDICES);

    sort_unique(range);
    return true;
}

Range range_without(const Range *range, const Range *left_out)
{
    Range rest = {.throttle = UNSET};
    for (size_t i = 0; i < range->count; i++)
        if (!range_has(left_out, range->indices[i]))
            APPEND(rest.indices, rest.count, range->indices[i]);
    return rest;
}

Range range_union(const Range *one, const Range *other)
{
    Range both = range_without(other, one);
    for (size_t i = 0; i < one->count; i++)
        APPEND(both.indices, both.count, one->indices[i]);

    if (both.count > 1)
        qsort(both.indices, both.count, sizeof *both.indices, number_compare);
    both.throttle = number_or(one->throttle, other->throttle);
    return both;
}

Run range_next_run(const Range *range, size_t *position)
{
    const Number *indices = range->indices;
    size_t first = *position;

    Number step = first + 1 < range->count ? indices[first + 1] - indices[first] : 1;
    size_t last = first;
    while (last + 1 < range->count && indices[last + 1] - indices[last] == step)
        last++;

    /* Two indices with a gap read better as `1,7` than as `1-7:6`. */
    if (last == first + 1 && step > 1) {
        last = first;
        step = 1;
    }

    *position = last + 1;
    return (Run){.first = indices[first], .last = indices[last], .step = step};
}

const char *range_text(const Range *range)
{
    Buffer text = {0};

    size_t position = 0;
    while (position < range->count) {
        if (position > 0)
            buffer_add_char(&text, ',');

        Run run = range_next_run(range, &position);
        buffer_format(&text, "%lld", run.first);
        if (run.last != run.first)
            buffer_format(&text, "-%lld", run.last);
        if (run.step != 1)
            buffer_format(&text, ":%lld", run.step);
    }

    if (is_set(range->throttle))
        buffer_format(&text, "%%%lld", range->throttle);
    return buffer_text(&text);
}

bool range_has(const Range *range, Number index)
{
    if (range->count == 0)
        return false;
    return bsearch(&index, range->indices, range->count, sizeof index, number_compare) != NULL;
}
