/* torchrun and its kin start tasks only on the node where they run, so each node needs a copy. */
#include "lint/checks.h"

#include "lint/commands.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

/* The command starts the rest of its words on this node. */
static bool is_container(const ShellCommand *command)
{
    static const char *const names[] = {"apptainer", "singularity", "shifter", "conda", "uv", NULL};
    return text_is_among(scan_command_name(command), names) &&
           (command_is(command, "shifter") ||
            command_has_word(command, (const char *const[]){"exec", "run", NULL}));
}

/* The name of the launcher that the command calls; or NULL. */
static const char *node_launcher_of(const ShellCommand *command)
{
    static const char *const modules[] = {"torch.distributed.run", "torch.distributed.launch",
                                          NULL};
    static const char *const multi_gpu[] = {"--multi_gpu", "--multi-gpu", NULL};
    size_t words = is_container(command) ? command->count - command->name : 1;

    for (size_t i = 0; i < words; i++) {
        const char *program = path_base(command_argument(command, i));
        const Launcher *launcher = launcher_of_program(program);
        if (launcher && launcher->runs_on_each_node)
            return program;

        if (text_starts_with(program, "python")) {
            size_t option = text_equal(command_argument(command, i + 1), "-u") ? i + 2 : i + 1;
            const char *module = command_argument(command, option + 1);
            if (text_equal(command_argument(command, option), "-m") &&
                text_is_among(module, modules))
                return module;
        }

        /* Without --multi_gpu, its settings may have DeepSpeed reach the other nodes with pdsh. */
        if (text_equal(program, "accelerate"))
            return command_has_word(command, multi_gpu) ? "accelerate launch" : NULL;
    }
    return NULL;
}

/* Of a range such as `2:4`, the first number is the least. */
static bool waits_for_other_nodes(const Lint *lint, const ShellCommand *command)
{
    const char *nodes = launcher_nodes_asked(command);
    const char *prefix = lint->scheduler->variable_prefix;
    return strtol(nodes, NULL, 10) > 1 ||
           (nodes[0] == '$' && prefix && strstr(nodes, prefix) && strstr(nodes, "NODES"));
}

/* Copies on the other nodes would have to run beside this one, or be this same script. */
static bool may_start_copies(const Lint *lint)
{
    static const char *const remote_shells[] = {"ssh", "pdsh", "clush", NULL};
    for (size_t i = 0; i < lint->launch_count; i++)
        if (lint->launches[i].is_optional && launch_does_work(&lint->launches[i]))
            return true;
    return script_has_background(lint) || text_mentions_any(script_code(lint), remote_shells);
}

static bool uses_other_nodes(const Lint *lint)
{
    for (size_t i = 0; i < lint->launch_count; i++)
        if (launch_does_work(&lint->launches[i]))
            return true;
    return false;
}

/* Only the first is reported. A function may be exported, and a branch may be for one node. */
void check_node_launchers(Lint *lint)
{
    if (lint->job.nodes < 2 || lint->header.components > 1)
        return;

    bool has_other_work = uses_other_nodes(lint);
    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        const char *name = command->place.is_text ? NULL : node_launcher_of(command);
        if (!name || scan_function_of(&lint->scan, &command->place))
            continue;

        bool waits = waits_for_other_nodes(lint, command);
        if (!waits && (has_other_work || scan_is_optional(&lint->scan, &command->place)))
            continue;

        if (!may_start_copies(lint))
            lint_report(lint, "idle-nodes", WARNING, command_position(lint, command),
                        "%s runs only on the first of the job's %lld nodes%s; start it once on "
                        "each, with %s",
                        name, lint->job.nodes, waits ? ", and waits there for the others" : "",
                        launcher_command(lint->scheduler->launcher));
        return;
    }
}
