#include "launch/line.h"

#include "util/text.h"

const LineOption *line_option(const LaunchLine *line, const char *name)
{
    for (size_t i = line->option_count; i-- > 0;)
        if (text_equal(line->options[i].name, name))
            return &line->options[i];
    return NULL;
}

bool line_has_field(const LaunchLine *line, StepField field)
{
    for (size_t i = 0; i < line->option_count; i++)
        if (line->options[i].field == field)
            return true;
    return false;
}

const char *line_subcommand(const ShellCommand *command)
{
    size_t index = command->name + 1;
    return index < command->count ? command->words[index].text : "";
}

const char *line_size_option(const char *spelling, Quantity size)
{
    return size.word ? text_format(" %s%s", spelling, size.word) : "";
}
