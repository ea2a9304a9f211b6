/* AMD's runtime applies its own mask first, and HIP's then counts among the GPUs that are left. */
#include "lint/checks.h"

#include "lint/commands.h"

#include <string.h>

#define FIRST_MASK "ROCR_VISIBLE_DEVICES"

/* The last command that set or unset a mask. The zero value says that none did. */
typedef struct {
    const ShellCommand *command;
    /* `NAME=VALUE`; NULL if the command unset it. */
    const ShellWord *word;
} Mask;

typedef struct {
    Mask first;
    Mask hip;
    Mask cuda;
} Masks;

static bool only_exports(const ShellCommand *command)
{
    if (!command_is(command, "export"))
        return false;

    size_t next = command->name + 1;
    return next >= command->count || !text_equal(command->words[next].text, "-n");
}

static void follow_mask(const ShellCommand *command, const char *name, Mask *mask)
{
    for (size_t i = 0; i < command->count; i++) {
        const ShellWord *word = &command->words[i];
        if (!text_starts_with(word->text, name))
            continue;

        /* The name alone is an argument of `unset`, `env -u` or `export -n`. */
        char after_name = word->text[strlen(name)];
        if (after_name == '=' && i < scan_assignment_count(command))
            *mask = (Mask){.command = command, .word = word};
        else if (after_name == '\0' && !only_exports(command))
            *mask = (Mask){.command = command};
    }
}

static Masks masks_at(const ShellCommand *command, Masks masks)
{
    follow_mask(command, FIRST_MASK, &masks.first);
    follow_mask(command, "HIP_VISIBLE_DEVICES", &masks.hip);
    follow_mask(command, "CUDA_VISIBLE_DEVICES", &masks.cuda);
    return masks;
}

static const ShellCommand *earlier_command(const Mask *one, const Mask *other)
{
    return one->command < other->command ? one->command : other->command;
}

static const ShellCommand *later_command(const Mask *one, const Mask *other)
{
    return one->command < other->command ? other->command : one->command;
}

static bool hold_together(const Lint *lint, const Mask *one, const Mask *other)
{
    const ShellCommand *earlier = earlier_command(one, other);
    const ShellCommand *later = later_command(one, other);
    return earlier == later || scan_leads_to(&lint->scan, &earlier->place, &later->place);
}

/* A sourced file may set either mask anew. */
static bool has_unseen_text_between(const Mask *one, const Mask *other)
{
    const ShellCommand *earlier = earlier_command(one, other);
    const ShellCommand *later = later_command(one, other);
    for (const ShellCommand *command = earlier; command < later; command++)
        if (scan_runs_unseen_text(command))
            return true;
    return false;
}

static Strings gpus_in(const ShellWord *assignment)
{
    return strings_split(strchr(assignment->text, '=') + 1, ",");
}

static bool picks_missing_gpu(const ShellWord *first, const ShellWord *second)
{
    if (!first->literal || !second->literal)
        return false;

    size_t left = gpus_in(first).count;
    Strings picked = gpus_in(second);
    for (size_t i = 0; i < picked.count; i++) {
        Number index;
        if (count_parse(picked.items[i], &index) && (size_t)index >= left)
            return true;
    }
    return false;
}

/* False if there is nothing to report. */
static bool report_masks(Lint *lint, const Masks *masks)
{
    const Mask *first = &masks->first;
    const Mask *second = masks->hip.word ? &masks->hip : &masks->cuda;
    if (!second->word)
        return false;

    /* The scheduler sets the first mask, unless the script does. */
    const char *text = second->word->text;
    bool copies_first = strstr(text, "$" FIRST_MASK) || strstr(text, "${" FIRST_MASK);
    bool has_both = first->word && hold_together(lint, first, second);
    if (first->command ? !has_both : !copies_first)
        return false;

    /* A function may be called once the masks have changed. */
    bool is_sure = has_both && picks_missing_gpu(first->word, second->word) &&
                   !has_unseen_text_between(first, second) &&
                   !scan_function_of(&lint->scan, &first->command->place) &&
                   !scan_function_of(&lint->scan, &second->command->place);
    lint_report(lint, "gpu-masks", is_sure ? ERROR : WARNING,
                lint_position(lint, second->word->start),
                "this mask counts among the GPUs that " FIRST_MASK " leaves, and %s; set only one",
                is_sure ? "names one that is not there" : "can hide them all");
    return true;
}

/* What counts is the masks that a program starts with. Only the first fault is reported. */
void check_gpu_masks(Lint *lint)
{
    if (!strstr(lint->text, FIRST_MASK))
        return;

    Masks of_shell = {0};
    bool is_unused = false;
    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        Masks masks = masks_at(command, of_shell);
        bool is_changed = memcmp(&masks, &of_shell, sizeof masks) != 0;

        if (!*scan_command_name(command) || command_is(command, "export") ||
            command_is(command, "unset")) {
            of_shell = masks;
            is_unused = is_unused || is_changed;
        } else if ((is_changed || is_unused) && !command_is_housekeeping(command)) {
            if (report_masks(lint, &masks))
                return;
            is_unused = is_unused && is_changed;
        }
    }

    if (is_unused)
        report_masks(lint, &of_shell);
}
