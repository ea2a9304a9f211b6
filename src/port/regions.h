/* What each byte of the script is part of, for the stages that go through all of its text. */
#pragma once

#include "port/state.h"

typedef enum {
    REGION_OTHER,
    REGION_COMMENT,
    /* The words of a command that only prints them. */
    REGION_PRINTED,
    /* The words of a test. */
    REGION_TESTED,
    /* A command's name, or a launcher's options, that a stage has seen to. */
    REGION_DONE,
} Region;

void regions_find(Port *port);
/* A file, another command or a variable gets what is printed there. */
bool regions_is_captured(const ShellScan *scan, const ShellPlace *place);
void regions_set(Port *port, ShellSpan span, Region region);
Region region_at(const Port *port, size_t offset);
