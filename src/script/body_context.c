/* The names of the partials `body` and `run`: what runs, and how its tasks are started.
 *
 * A PROGRAM stands on the launcher's line where it can. Everything else goes through the function
 * hpcgen_run. */
#include "script/context_parts.h"

#include "script/container.h"
#include "script/launch.h"
#include "script/own_code.h"
#include "script/task.h"
#include "script/tools.h"
#include "script/words.h"

#include <string.h>

/* What stands around the launcher and the program. */
typedef struct {
    /* The launcher's line, or "". */
    const char *line;
    /* The same for a launcher that runs on each node. */
    const char *node_line;
    TaskStart task;

    /* Each task gives --signal to the processes that handle it. */
    bool relays_signal;
    /* Each task ends the others if it fails. */
    bool ends_others;
    /* Afterwards, the script finds the status of the task that failed. */
    bool finds_status;
    /* The user's code may read the program's input too. */
    bool shares_input;
} Start;

static Start start_of(const Plan *plan, const char *line, const char *node_line)
{
    Start start = {.line = line, .node_line = node_line};
    start.shares_input = !plan->packed && own_code_may_read_in_loop(plan);
    if (!*line)
        return start;

    const Launcher *launcher = plan_line_launcher(plan);
    bool coupled = launch_script_step(plan).coupling == TASKS_COUPLED && plan->tasks > 1;

    start.task = task_start(plan, line);
    start.relays_signal = context_signal(plan) != NULL;
    start.ends_others = coupled && launcher->misses_failures;
    start.finds_status = coupled && launcher->hides_failed_status;
    return start;
}

/* The function hpcgen_run */

static bool prepares_task(const Start *start)
{
    return start->task.finds_gpus || start->task.steps.count > 0;
}

/* The shell functions that each task needs. */
static Strings task_functions(const Plan *plan, const Start *start)
{
    Strings functions = {0};
    if (prepares_task(start))
        strings_add(&functions, "hpcgen_task");
    if (start->ends_others)
        strings_add(&functions, "hpcgen_rank");
    if (start->relays_signal)
        strings_add(&functions, "hpcgen_catches hpcgen_sort hpcgen_relay");
    if (start->relays_signal && !plan->packed)
        strings_add(&functions, "hpcgen_guard");
    return functions;
}

/* Those of them that stand in front of the program. */
static const char *task_command(const Plan *plan, const Start *start)
{
    Strings words = {0};
    if (start->ends_others)
        strings_add(&words, "hpcgen_rank");

    /* A packed worker passes the signal on by itself. */
    if (start->relays_signal && !plan->packed)
        strings_add(&words, "hpcgen_guard");
    if (words.count > 0)
        return strings_join(&words, " ");

    /* A worker is shell code, for which the task's own shell serves. */
    return plan->packed ? "builtin" : "exec";
}

static json_t *names_of_container(const Plan *plan)
{
    ContainerCall call = container_call(plan, true);
    if (!call.words)
        return json_null();

    json_t *data = json_object();
    PUT(data, "find_binds", json_text(call.find_binds));
    PUT(data, "words", json_text(call.words));
    return data;
}

static void add_task(const Plan *plan, const Start *start, json_t *data)
{
    const TaskStart *task = &start->task;
    PUT(data, "prepares", json_boolean(prepares_task(start)));
    PUT(data, "task_steps", json_strings(&task->steps));
    PUT(data, "finds_gpus", json_boolean(task->finds_gpus));
    PUT(data, "own_gpus", task->own_gpus > 0 ? json_integer(task->own_gpus) : json_null());

    const char *rank = task_local_rank(NULL);
    if (plan->tasks_per_gpu > 0)
        rank = text_format("$((%s / %lld))", rank, plan->tasks_per_gpu);
    PUT(data, "local_rank", json_text(rank));
}

/* Where only a sourced file may call hpcgen_run, the site's MPI is loaded if it does. */
static json_t *late_mpi(const Plan *plan, const Start *start)
{
    const char *run = plan->request.run;
    bool is_late = *start->line && plan->launcher->needs_mpi && run && !plan->packed &&
                   !text_mentions(run, "hpcgen_run");

    json_t *mpi = is_late ? tool_for_mpi(plan->partition) : NULL;
    return mpi ? mpi : json_null();
}

static void add_run_function(const Plan *plan, const Start *start, json_t *data)
{
    Strings in_task = task_functions(plan, start);
    Strings all = STRINGS("hpcgen_run");
    strings_extend(&all, &in_task);
    if (start->finds_status)
        strings_add(&all, "hpcgen_task_status");
    if (start->shares_input)
        strings_add(&all, INPUT_FUNCTIONS);

    add_task(plan, start, data);
    PUT(data, "ends_others", json_boolean(start->ends_others));
    PUT(data, "shares_input", json_boolean(start->shares_input));
    PUT(data, "task_functions", json_text(in_task.count ? strings_join(&in_task, " ") : NULL));
    PUT(data, "task_command", json_text(task_command(plan, start)));
    PUT(data, "run_functions", json_text(strings_join(&all, " ")));
    PUT(data, "run_name", json_text(plan->packed ? "hpcgen_workers" : "hpcgen_run"));
    PUT(data, "node_line", json_text(*start->node_line ? start->node_line : NULL));
    PUT(data, "late_mpi", late_mpi(plan, start));
    PUT(data, "container", names_of_container(plan));
}

/* A PROGRAM on the launcher's line */

static bool runs_program(const Plan *plan)
{
    return !request_any_payload(&plan->request) && !words_own_code(plan) && !plan->packed;
}

static bool can_stand_on_line(const Plan *plan, const Start *start)
{
    if (start->relays_signal || start->task.finds_gpus)
        return false;
    if (*start->node_line && !plan->launcher->before_command(&plan->request.command))
        return false;
    return !*start->line || words_suit_launcher(plan, start->line);
}

/* The words that run the task's code and then the program; NULL if the task needs none. */
static bool task_wrapper(Templates *templates, const Plan *plan, const Start *start,
                         const char **wrapper, Error *error)
{
    const TaskStart *task = &start->task;
    *wrapper = NULL;
    if (task->steps.count == 0 && !start->ends_others)
        return true;

    /* env would take a name with `=` in it for a variable. */
    if (task->without_shell && !start->ends_others &&
        !strchr(plan->request.command.items[0], '=')) {
        *wrapper = task->without_shell;
        return true;
    }

    Strings code = strings_copy(&task->steps);
    const char *last = "exec \"$@\"";
    if (start->ends_others && !templates_render_named(templates, "scheduler/rank", json_object(),
                                                      SHELL_BASH, &last, error))
        return false;

    strings_add(&code, text_replace(text_trim(last), "\n", "\n    "));
    const char *text = strings_join(&code, start->ends_others ? "\n    " : "; ");
    *wrapper = text_format("bash --norc -c '%s' task", text);
    return true;
}

static void add_words(Strings *words, const char *text)
{
    if (text && *text)
        strings_add(words, text);
}

static bool program_lines(Templates *templates, const Plan *plan, const Start *start,
                          const char **text, Error *error)
{
    const char *wrapper;
    if (!task_wrapper(templates, plan, start, &wrapper, error))
        return false;

    ContainerCall container = container_call(plan, false);
    Strings before = {0};
    add_words(&before, start->line);
    add_words(&before, wrapper);
    add_words(&before, container.words);
    add_words(&before, start->node_line);
    if (*start->node_line)
        add_words(&before, plan->launcher->before_command(&plan->request.command));

    Strings lines = {0};
    add_words(&lines, container.find_binds);
    if (wrapper && strchr(wrapper, '$'))
        strings_add(&lines, "# shellcheck disable=SC2016 # The quoted code runs in each task.");
    strings_format(&lines, "%s%s", words_program(plan, strings_join(&before, " ")),
                   start->finds_status ? " || hpcgen_task_status" : "");

    *text = strings_join(&lines, "\n");
    return true;
}

/* The body as a whole */

static bool defines_run(const Plan *plan, const Start *start)
{
    if (plan->packed)
        return scheduler_has_queue(plan->site->scheduler);
    if (words_own_code(plan))
        return own_code_may_call_run(plan);
    return !runs_program(plan) || !can_stand_on_line(plan, start);
}

/* The script's last lines; NULL for a payload, a packed array or the user's own script. */
static bool last_lines(Templates *templates, const Plan *plan, const Start *start,
                       const char **text, Error *error)
{
    *text = NULL;
    if (plan->request.run && !plan->packed)
        *text = words_run_text(plan);
    else if (runs_program(plan) && defines_run(plan, start))
        *text = words_program(plan, "hpcgen_run");
    else if (runs_program(plan))
        return program_lines(templates, plan, start, text, error);
    return true;
}

static void add_start(const Plan *plan, const Start *start, const char *command, json_t *data)
{
    bool has_function = defines_run(plan, start);
    bool is_one_line = runs_program(plan) && !has_function;
    add_run_function(plan, start, data);

    PUT(data, "launch", json_text(start->line));
    PUT(data, "has_launch_line", json_boolean(*start->line));
    PUT(data, "defines_run", json_boolean(has_function));
    PUT(data, "exports_run", json_boolean(!plan->packed && own_code_exports_functions(plan)));
    PUT(data, "exports_read",
        json_boolean(plan->request.script || own_code_exports_functions(plan)));
    PUT(data, "finds_status", json_boolean(start->finds_status && (has_function || is_one_line)));
    PUT(data, "direct", json_boolean(command));
    PUT(data, "command", json_text(command));

    /* The script's own masks matter only to what the script itself runs. */
    bool only_launches = is_one_line && *start->line && plan->request.setup.count == 0;
    PUT(data, "has_shell_code", json_boolean(!is_one_line));
    PUT(data, "may_exit",
        json_boolean(!is_one_line || plan->request.setup.count > 0 ||
                     is_set(plan->request.repeat)));
    PUT(data, "uses_gpus_itself", json_boolean(plan->gpus_per_node > 0 && !only_launches));
}

bool context_add_body(Templates *templates, const Plan *plan, const char *launch, json_t *data,
                      Error *error)
{
    json_t *pack = json_null();
    if (plan->packed && !context_of_pack(plan, &pack, error))
        return false;

    json_t *payload = json_null();
    if (request_any_payload(&plan->request) && !context_of_payload(plan, &payload, error))
        return false;

    const char *node_line;
    if (!launch_node_line(templates, plan, &node_line, error))
        return false;

    Start start = start_of(plan, launch, node_line);
    const char *command;
    if (!last_lines(templates, plan, &start, &command, error))
        return false;

    PUT(data, "pack", pack);
    PUT(data, "payload", payload);
    PUT(data, "batch", plan->request.script ? context_of_own_script(plan) : json_null());
    add_start(plan, &start, command, data);
    return true;
}
