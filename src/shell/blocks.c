#include "shell/blocks.h"

#include "util/mem.h"
#include "util/text.h"

/* It keeps the walk from a command to the top short. */
enum {
    DEEPEST_BLOCK = 50
};

static ShellPlace start_list(Nesting *nesting, size_t block, unsigned branch)
{
    ShellScan *found = nesting->found;
    APPEND(found->lists, found->list_count, (ShellList){0});
    return (ShellPlace){.block = block, .branch = branch, .list = found->list_count - 1};
}

Nesting nesting_start(ShellScan *found)
{
    APPEND(found->blocks, found->block_count, (ShellBlock){.kind = BLOCK_SCRIPT});

    Nesting nesting = {.found = found};
    nesting.next = start_list(&nesting, 0, 0);
    return nesting;
}

void nesting_open(Nesting *nesting, BlockKind kind)
{
    if (nesting->depth == DEEPEST_BLOCK) {
        nesting->unrecorded++;
        return;
    }

    ShellScan *found = nesting->found;
    ShellBlock block = {.kind = kind,
                        .place = nesting->next,
                        .function = nesting->function,
                        .first_command = found->command_count};
    APPEND(found->blocks, found->block_count, block);
    if (block.function)
        strings_add(&found->functions, block.function);

    nesting->depth++;
    nesting->ended = 0;
    nesting->function = NULL;
    nesting->expects_pattern = kind == BLOCK_CASE;
    nesting->next = start_list(nesting, found->block_count - 1, 0);
}

void nesting_close(Nesting *nesting, BlockKind kind)
{
    if (nesting->unrecorded > 0) {
        nesting->unrecorded--;
        return;
    }

    const ShellBlock *block = &nesting->found->blocks[nesting->next.block];
    if (block->kind != kind)
        return;

    nesting->depth--;
    nesting->ended = nesting->next.block;
    nesting->expects_pattern = false;
    nesting->next = block->place;
}

void nesting_end_branch(Nesting *nesting)
{
    nesting->expects_pattern = nesting->found->blocks[nesting->next.block].kind == BLOCK_CASE;
    nesting->next.branch++;
}

typedef enum {
    OPENS,
    CONTINUES,
    BRANCHES,
    CLOSES,
} KeywordRole;

static const struct {
    const char *word;
    KeywordRole role;
    BlockKind kind;
    /* A command follows it, and not a name or a value. */
    bool precedes_command;
} keywords[] = {
    {"while", OPENS, BLOCK_LOOP, true},     {"until", OPENS, BLOCK_LOOP, true},
    {"for", OPENS, BLOCK_LOOP, false},      {"select", OPENS, BLOCK_LOOP, false},
    {"do", CONTINUES, BLOCK_LOOP, true},    {"done", CLOSES, BLOCK_LOOP, false},
    {"if", OPENS, BLOCK_IF, true},          {"then", CONTINUES, BLOCK_IF, true},
    {"elif", BRANCHES, BLOCK_IF, true},     {"else", BRANCHES, BLOCK_IF, true},
    {"fi", CLOSES, BLOCK_IF, false},        {"case", OPENS, BLOCK_CASE, false},
    {"esac", CLOSES, BLOCK_CASE, false},    {"{", OPENS, BLOCK_GROUP, true},
    {"}", CLOSES, BLOCK_GROUP, false},      {"!", CONTINUES, BLOCK_GROUP, true},
    {"time", CONTINUES, BLOCK_GROUP, true},
};

bool nesting_read_keyword(Nesting *nesting, const char *word)
{
    if (nesting->expects_pattern && !text_equal(word, "esac"))
        return false;

    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (word[0] != keywords[i].word[0] || !text_equal(word, keywords[i].word))
            continue;

        if (keywords[i].role == OPENS)
            nesting_open(nesting, keywords[i].kind);
        else if (keywords[i].role == BRANCHES)
            nesting->next.branch++;
        else if (keywords[i].role == CLOSES)
            nesting_close(nesting, keywords[i].kind);
        return keywords[i].precedes_command;
    }
    return false;
}

void nesting_redirect_input(Nesting *nesting)
{
    nesting->next.has_input = true;
}

void nesting_redirect_output(Nesting *nesting)
{
    nesting->next.has_output = true;
}

ShellPlace nesting_end_command(Nesting *nesting, const char *separator, bool is_empty)
{
    ShellPlace place = nesting->next;
    place.is_text =
        nesting->expects_pattern || nesting->found->blocks[place.block].kind == BLOCK_ARRAY;

    /* A list goes on after a `|` or `&&` at the end of a line. */
    if (is_empty && !nesting->ended && separator[0] == '\n')
        return place;

    place.has_output = place.has_output || (separator[0] == '|' && separator[1] != '|');
    nesting->next.has_output = false;

    if (nesting->ended)
        nesting->found->blocks[nesting->ended].place = place;
    nesting->ended = 0;

    if (text_starts_with(separator, "&&") || text_starts_with(separator, "||")) {
        nesting->next.has_input = false;
        nesting->next.is_piped = false;
        nesting->next.is_conditional = true;
    } else if (separator[0] == '|') {
        nesting->next.has_input = true;
        nesting->next.is_piped = true;
    } else if (separator[0] != '(') {
        nesting->found->lists[place.list].in_background = separator[0] == '&';
        nesting->next = start_list(nesting, place.block, place.branch);
    }
    return place;
}

const ShellPlace *scan_outer_place(const ShellScan *scan, const ShellPlace *place)
{
    return place->block == 0 ? NULL : &scan->blocks[place->block].place;
}

bool scan_in_background(const ShellScan *scan, const ShellPlace *place)
{
    for (; place; place = scan_outer_place(scan, place))
        if (scan->lists[place->list].in_background)
            return true;
    return false;
}

const char *scan_function_of(const ShellScan *scan, const ShellPlace *place)
{
    for (; place; place = scan_outer_place(scan, place))
        if (scan->blocks[place->block].function)
            return scan->blocks[place->block].function;
    return NULL;
}

bool scan_is_optional(const ShellScan *scan, const ShellPlace *place)
{
    for (; place; place = scan_outer_place(scan, place)) {
        const ShellBlock *block = &scan->blocks[place->block];
        bool is_branch = block->kind == BLOCK_IF || block->kind == BLOCK_CASE;
        if (place->is_conditional || is_branch || block->function)
            return true;
    }
    return false;
}

bool scan_leads_to(const ShellScan *scan, const ShellPlace *earlier, const ShellPlace *later)
{
    if (earlier->is_conditional || earlier->is_piped || scan->lists[earlier->list].in_background)
        return false;

    for (; later; later = scan_outer_place(scan, later))
        if (later->block == earlier->block)
            return later->branch == earlier->branch;
    return false;
}
