/* The command stays in this process group, so that the terminal treats it as the user's own. */
#include "transport/foreground.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/proc.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    INPUT_DESCRIPTOR = 63,
    GRACE_SECONDS = 30,
    GRACE_STEP_MS = 50
};

/* Collects every child that has ended. True if `child` was among them. */
static bool reap(pid_t child, int *status)
{
    bool ended = false;
    int wait_status;
    for (pid_t id; (id = waitpid(-1, &wait_status, WNOHANG)) > 0;) {
        if (id == child) {
            *status = process_shell_status(wait_status);
            ended = true;
        }
    }
    return ended;
}

static void end_all(pid_t child, int signal_number, int *status)
{
    time_t deadline = time(NULL) + GRACE_SECONDS;
    proc_signal_descendants(signal_number);

    while (proc_signal_descendants(time(NULL) < deadline ? 0 : SIGKILL) > 0)
        clock_pause(GRACE_STEP_MS);
    reap(child, status);
}

static void await(pid_t child, Number seconds, const sigset_t *signals, Ending *ending)
{
    alarm((unsigned)seconds);

    while (!reap(child, &ending->status)) {
        int received = sigwaitinfo(signals, NULL);
        ending->timed_out = received == SIGALRM;
        if (received == SIGALRM || received == SIGTERM) {
            end_all(child, SIGTERM, &ending->status);
            break;
        }
    }
    alarm(0);
}

bool foreground_run(const Command *command, Number seconds, Ending *ending, Error *error)
{
    Stream input = {command->input ? file_holding(command->input) : -1, INPUT_DESCRIPTOR};
    pid_t child;
    *ending = (Ending){0};

    /* A process whose parent has ended must still be found at the time limit. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (!process_spawn(command, &input, command->input ? 1 : 0, &child, error))
        return false;

    /* SIGINT is only taken off the queue: the terminal sends it to the command too. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGALRM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);

    await(child, seconds, &signals, ending);
    if (command->input)
        close(input.file);
    return true;
}
