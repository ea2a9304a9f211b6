#include "port/renaming.h"

#include "port/definitions.h"
#include "port/sizes.h"

#include <ctype.h>

static bool find_meaning(const Port *port, const char *name, Meaning *meaning)
{
    for (*meaning = 0; *meaning < MEANING_COUNT; ++*meaning) {
        bool is_own =
            port->earlier->defined[*meaning] && text_equal(name, definitions_own_name(*meaning));
        if (is_own || text_is_among(name, port->from->dialect->variables[*meaning]))
            return true;
    }
    return false;
}

bool renaming_find(const Port *port, const char *name, Meaning *meaning)
{
    if (!isupper((unsigned char)name[0]) || !find_meaning(port, name, meaning))
        return false;
    if (port->old_job.nodes != 1 && text_equal(name, port->from->dialect->listing_variable))
        return false;
    if (strings_contain(&port->defined, name) || values_is_own(&port->values, name))
        return false;
    if (port_changes_scheduler(port))
        return renaming_new_name(port, *meaning) != NULL;

    return port->earlier->defined[*meaning] || sizes_would_change(port, *meaning) ||
           text_equal(name, port->from->dialect->unreliable_variable);
}

const char *renaming_new_name(const Port *port, Meaning meaning)
{
    /* The launcher reads the scheduler's own variable, so that is not given another value. */
    if (sizes_would_change(port, meaning) && sizes_value(port, ON_TARGET, meaning) != VALUE_EMPTY)
        return definitions_own_name(meaning);
    return port->to->dialect->variables[meaning][0];
}

size_t renaming_name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* A query for a number may stand in a size. */
static const char *with_new_query(const Port *port, const char *text, Query query)
{
    const char *old = port->from->dialect->queries[query];
    return old ? text_replace(text, old, port->to->dialect->queries[query]) : text;
}

const char *renaming_text(const Port *port, const char *text)
{
    Buffer renamed = {0};
    while (*text) {
        size_t length = (size_t)number_max((Number)renaming_name_length(text), 1);
        const char *name = text_copy(text, length);

        Meaning meaning;
        bool is_renamed = renaming_find(port, name, &meaning);
        buffer_add(&renamed, is_renamed ? renaming_new_name(port, meaning) : name);
        text += length;
    }

    text = with_new_query(port, buffer_text(&renamed), QUERY_NODE_COUNT);
    return with_new_query(port, text, QUERY_JOB_ID);
}
