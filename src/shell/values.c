#include "shell/values.h"

#include "shell/settings.h"
#include "util/mem.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* It keeps a huge script quick. A variable with more counts as not known. */
enum {
    MOST_TEXTS = 16
};

/* The key is a text that starts with a name. */
static int compare_to_variable(const void *key, const void *item)
{
    const char *known = ((const ShellAssigned *)item)->name;
    size_t length = scan_name_length(key);
    int order = strncmp(key, known, length);
    return order != 0 ? order : -(known[length] != '\0');
}

static ShellAssigned *find(const ShellValues *values, const char *text)
{
    if (values->count == 0)
        return NULL;
    return bsearch(text, values->items, values->count, sizeof *values->items, compare_to_variable);
}

const ShellAssigned *values_of(const ShellValues *values, const char *name)
{
    return name[scan_name_length(name)] ? NULL : find(values, name);
}

/* Of one variable's settings, those that are doubtful come last. */
static int compare_settings(const void *left, const void *right)
{
    const ShellSetting *first = *(const ShellSetting *const *)left;
    const ShellSetting *second = *(const ShellSetting *const *)right;

    int order = strcmp(first->name, second->name);
    if (order != 0)
        return order;
    if (first->is_doubtful != second->is_doubtful)
        return first->is_doubtful ? 1 : -1;
    if (first->span.end != second->span.end)
        return first->span.end < second->span.end ? -1 : 1;
    return (first > second) - (first < second);
}

static void add_setting(ShellValues *values, const ShellSetting *setting)
{
    bool is_new =
        values->count == 0 || !text_equal(values->items[values->count - 1].name, setting->name);
    if (is_new && setting->is_doubtful)
        return;

    if (is_new) {
        ShellAssigned added = {.name = setting->name,
                               .start = setting->span.start,
                               .end = setting->span.end,
                               .is_inherited = !setting->is_sure};
        APPEND(values->items, values->count, added);
    }

    /* Of the values that the script is given, the last counts. */
    ShellAssigned *variable = &values->items[values->count - 1];
    if (setting->span.end == 0)
        variable->texts = (Strings){0};

    if (setting->text && variable->texts.count < MOST_TEXTS)
        strings_add_once(&variable->texts, setting->text);
    else
        variable->is_open = true;
}

static void add_given(ShellSettings *settings, const char *assignment)
{
    size_t length = scan_name_length(assignment);
    if (length == 0 || assignment[length] != '=')
        return;

    ShellSetting setting = {
        .name = text_copy(assignment, length), .text = assignment + length + 1, .is_sure = true};
    APPEND(settings->items, settings->count, setting);
}

static ShellValues gather(const ShellSettings *settings)
{
    const ShellSetting **order = mem_alloc(settings->count * sizeof(ShellSetting *));
    for (size_t i = 0; i < settings->count; i++)
        order[i] = &settings->items[i];
    qsort(order, settings->count, sizeof(ShellSetting *), compare_settings);

    ShellValues values = {0};
    for (size_t i = 0; i < settings->count; i++)
        add_setting(&values, order[i]);
    return values;
}

ShellValues values_find(const char *script, const ShellScan *scan, Strings given)
{
    ShellSettings settings = settings_find(script, scan);
    for (size_t i = 0; i < given.count; i++)
        add_given(&settings, given.items[i]);
    ShellValues values = gather(&settings);

    for (size_t i = 0; i < scan->variable_count; i++) {
        size_t start = scan->variables[i].start;
        ShellAssigned *variable = find(&values, script + start);
        if (variable && start < variable->end)
            variable->is_inherited = true;
    }

    for (size_t i = 0; i < values.count; i++) {
        ShellAssigned *variable = &values.items[i];
        if (variable->is_inherited || variable->start < settings.unseen_end)
            strings_add_once(&variable->texts, "");
    }
    return values;
}

bool values_is_own(const ShellValues *values, const char *name)
{
    const ShellAssigned *variable = values_of(values, name);
    return variable && !variable->is_inherited;
}
