#include "port/regions.h"

#include "launch/line.h"
#include "util/mem.h"

#include <string.h>

void regions_set(Port *port, ShellSpan span, Region region)
{
    memset(port->regions + span.start, (int)region, span.end - span.start);
}

Region region_at(const Port *port, size_t offset)
{
    return (Region)port->regions[offset];
}

bool regions_is_captured(const ShellScan *scan, const ShellPlace *place)
{
    for (; place; place = scan_outer_place(scan, place))
        if (place->has_output || scan->blocks[place->block].kind == BLOCK_SUBSTITUTION)
            return true;
    return false;
}

static Region region_of(const ShellScan *scan, const ShellCommand *command)
{
    static const char *const print[] = {"echo", "printf", NULL};
    static const char *const look_up[] = {"which", "type", NULL};
    static const char *const test[] = {"[", "[[", "test", NULL};

    const char *name = scan_command_name(command);
    if (text_is_among(name, test))
        return REGION_TESTED;
    if (text_is_among(name, look_up) &&
        scan->blocks[command->place.block].kind != BLOCK_SUBSTITUTION)
        return REGION_PRINTED;
    if (!text_is_among(name, print))
        return REGION_OTHER;

    bool sets_variable = text_equal(line_subcommand(command), "-v");
    return sets_variable || regions_is_captured(scan, &command->place) ? REGION_OTHER
                                                                       : REGION_PRINTED;
}

void regions_find(Port *port)
{
    const ShellScan *scan = &port->scan;
    port->regions = mem_alloc(strlen(port->text) + 1);

    for (size_t i = 0; i < scan->command_count; i++) {
        const ShellCommand *command = &scan->commands[i];
        Region region = region_of(scan, command);
        for (size_t j = command->name; region != REGION_OTHER && j < command->count; j++) {
            const ShellWord *word = &command->words[j];
            regions_set(port, (ShellSpan){.start = word->start, .end = word->end}, region);
        }
    }

    for (size_t i = 0; i < scan->comment_count; i++)
        regions_set(port, scan->comments[i], REGION_COMMENT);
}
