#include "dispatch/file_kind.h"

#include "sched/driver.h"
#include "util/file.h"

#include <elf.h>
#include <string.h>
#include <strings.h>

static const char *const script_endings[] = {
    ".sh", ".bash", ".zsh", ".csh", ".py", ".ipynb", ".r", ".jl", ".m", ".pl", ".lua", ".tcl", NULL,
};

static const char *const source_endings[] = {
    ".c",  ".h",  ".cc",   ".cpp", ".cxx", ".hh",  ".hpp", ".cu",    ".cuh", ".hip",
    ".cl", ".f",  ".for",  ".f77", ".f90", ".f95", ".f03", ".f08",   ".cuf", ".s",
    ".rs", ".go", ".java", ".pyx", ".mk",  ".tex", ".bib", ".cmake", NULL,
};

static const char *const source_names[] = {
    "Makefile", "makefile", "GNUmakefile", "CMakeLists.txt", "Snakefile", "Dockerfile", NULL,
};

static const char *const data_endings[] = {
    ".csv",   ".tsv", ".dat",  ".data", ".json", ".jsonl", ".xml",   ".yaml", ".yml",   ".toml",
    ".ini",   ".cfg", ".conf", ".nml",  ".in",   ".inp",   ".input", ".md",   ".fasta", ".fa",
    ".fastq", ".vcf", ".pdb",  ".xyz",  ".cif",  ".gro",   ".mdp",   ".vtk",  ".msh",   NULL,
};

/* A log can hold any bytes, as when two writers have truncated it under each other. */
static const char *const log_endings[] = {".log", ".out", ".err", NULL};

static bool has_ending(const char *name, const char *const *endings)
{
    const char *extension = strrchr(path_base(name), '.');
    for (size_t i = 0; extension && endings[i]; i++)
        if (strcasecmp(extension, endings[i]) == 0)
            return true;
    return false;
}

static bool is_script(const char *name, const char *text)
{
    const char *extension = strrchr(path_base(name), '.');
    if (extension && driver_is_script_extension(extension))
        return true;
    return text_starts_with(text, "#!") || has_ending(name, script_endings);
}

const char *file_kind_of_code(const char *name, const Buffer *start)
{
    const char *text = start->data + text_bom_length(start->data);
    if (is_script(name, text))
        return "script";
    if (text_starts_with(text, ELFMAG))
        return "program";
    if (has_ending(name, source_endings) || text_is_among(path_base(name), source_names))
        return "source file";
    return NULL;
}

bool file_kind_is_data(const char *name, const Buffer *start)
{
    bool is_binary = memchr(start->data, '\0', start->length) != NULL;
    return has_ending(name, data_endings) || (is_binary && !has_ending(name, log_endings));
}
