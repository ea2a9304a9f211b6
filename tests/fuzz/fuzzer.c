/* libFuzzer targets for each parser of our own. FUZZ_TARGET picks one. */
#include "job/choose.h"
#include "job/logname.h"
#include "lint/lint.h"
#include "port/port.h"
#include "sched/flux/state.h"
#include "sched/import.h"
#include "sched/slurm/rest_state.h"
#include "script/render.h"
#include "shell/scan.h"
#include "site/profile.h"
#include "store/record.h"
#include "template/mustache.h"
#include "util/duration.h"
#include "util/hostlist.h"
#include "util/mem.h"
#include "util/shell.h"
#include "util/size.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Target targets[2];
static Error error;

static void require(bool property)
{
    if (!property)
        abort();
}

static bool itself_as_partial(void *text, const char *name, Template *partial, Error *unused)
{
    (void)unused;
    *partial = (Template){name, name[0] == 'p' ? text : NULL};
    return true;
}

static void fuzz_mustache(const char *text)
{
    const json_t *data =
        json_loads("{\"a\": [1, {\"a\": \"x\"}], \"b\": {\"c\": 1.5}, \"n\": null}", 0, NULL);
    Mustache engine = {.escape = shell_quote,
                       .find_partial = itself_as_partial,
                       .partial_source = (void *)text,
                       .strict = strlen(text) % 2};
    mustache_render(&engine, (Template){"t", text}, data, &(Buffer){0}, &error);
}

static void fuzz_profile(const char *text)
{
    const Node *root;
    const char *script;
    Site site;
    if (!tree_parse("f", text, strlen(text), &root, &error) ||
        !profile_build(root, "s", &site, &error))
        return;
    Request request = request_empty(), nearest;
    request.command = STRINGS("x");
    request.ntasks = (Number)strlen(text) % 5 + 1;
    Plan plan = plan_make(&site, site.partitions, &(Config){0}, &request);
    if (plan.problem_count == 0)
        render_script(&plan, &script, &error);
    else
        choose_nearest(&plan, &(Config){0}, &nearest);
    render_env(&(Target){"s", &site, NULL}, &(Config){0}, &(Request){0}, &script, &error);
}

static void check_and_port(const char *text, size_t from)
{
    Request options = request_empty();
    Ported ported;
    lint_fix(text, &targets[from]);
    for (size_t to = 0; to < 2; to++)
        port_script(
            &(Porting){text, "f", NULL, {.target = &targets[to], .config = &(Config){0}}, &options},
            &ported, &error);
}

static void fuzz_slurm(const char *text)
{
    check_and_port(text_format("#!/bin/bash\n#SBATCH %s", text), 0);
}

static void fuzz_flux(const char *text)
{
    check_and_port(text_format("#!/bin/bash\n#flux: -%s", text), 1);
}

static void fuzz_pbs(const char *text)
{
    const char *script = text_format("#PBS -%s", text);
    Header header = header_read(scheduler_named("pbs"), script);
    import_header(&header, 0);

    /* A port takes far longer than the reader does, so only some inputs get one. */
    if (strlen(text) % 8 == 0)
        check_and_port(script, 0);
}

static void fuzz_shell(const char *text)
{
    ShellScan scan = scan_script(text);
    for (size_t i = 0; i < scan.command_count; i++)
        require(scan.commands[i].words[scan.commands[i].count - 1].end <= strlen(text));
    check_and_port(
        text_format("#!/bin/bash\n%s -N2 -n4\n%s", strlen(text) % 2 ? "#flux:" : "#SBATCH", text),
        strlen(text) % 2);
}

/* Check alone, so that it gets through many more bodies than with a port after each. */
static void fuzz_body(const char *text)
{
    static const char *const headers[] = {
        "#SBATCH -N2 --ntasks-per-node=2 --gres=gpu:1 --mem=1G --signal=B:USR1",
        "#SBATCH -c2 --exclusive --signal=USR1",
        "#flux: -N2",
        "#flux: -n4 -g1",
    };

    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const char *script = text_format("#!/bin/dash\n%s\n%s", headers[i], text);
        Findings findings = lint_script(script, NULL, "/");
        for (size_t j = 0; j < findings.count; j++)
            require(findings.items[j].offset + findings.items[j].length <= strlen(script));
    }
}

static void fuzz_values(const char *text)
{
    Number number, again;
    Range range, same;
    Strings hosts;
    Flow flow = {0};
    if (duration_parse(text, &number, &error))
        require(duration_parse(duration_text(number), &again, &error) && again == number);
    if (size_parse(text, &number, &error))
        require(size_parse(size_text(number), &again, &error) && again == number);
    if (range_parse(text, &range, &error))
        require(range_parse(range_text(&range), &same, &error) && same.count == range.count);
    hostlist_expand(text, &hosts, &error);
    flow_parse_dependencies(text, &flow, &error);
    flow_parse_begin(text, &flow, &error);
    flow_parse_signal(text, &flow, &error);
    flow_parse_mail_type(text, &flow, &error);
    logname_spell(
        text, &(LogSpelling){
                  .literal = shell_quote, .job_id = "1", .index = "2", .name = "n", .pads = true});
}

static void fuzz_replies(const char *text)
{
    Job single = {.tag = "t", .name = "n", .id = "7"},
        array = {.tag = "t", .name = "n", .indices = "1-4"}, stored;
    Job *const jobs[] = {&single, &array};
    require(job_make_members(&single, &error) && job_make_members(&array, &error));
    SlurmRows rows = slurm_read_rows(text);
    slurm_apply_rows(&rows, jobs, 2);
    rows = rest_account_rows(json_loads(text, 0, NULL));
    slurm_apply_rows(&rows, jobs, 2);
    flux_apply_rows(text, jobs, 2);
    flux_adopt(&array, "f7", text);
    flux_plain_id(text);
    job_detail(&array);
    if (record_parse(text, &stored, &error))
        job_detail(&stored);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*run)(const char *text);
    } all[] = {{"mustache", fuzz_mustache}, {"profile", fuzz_profile}, {"slurm", fuzz_slurm},
               {"flux", fuzz_flux},         {"shell", fuzz_shell},     {"values", fuzz_values},
               {"body", fuzz_body},         {"replies", fuzz_replies}, {"pbs", fuzz_pbs}};
    if (!targets[0].site) {
        Catalog catalog;
        json_set_alloc_funcs(mem_alloc, mem_free);
        require(catalog_open(&catalog, &error) &&
                catalog_find(&catalog, "cosma-mi300x", &targets[0], &error) &&
                catalog_find(&catalog, "corona", &targets[1], &error));
    }
    size_t chosen = 0;
    while (!text_equal(all[chosen].name, getenv("FUZZ_TARGET")))
        require(++chosen < COUNT_OF(all));
    void *mark = mem_alloc(1);
    all[chosen].run(text_copy(size ? (const char *)data : "", size));
    mem_free_since(mark);
    return 0;
}
