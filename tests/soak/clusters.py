"""What the soak test does to a real scheduler, and the scheduler's own record of each job."""
import collections
import os
import pathlib
import subprocess
import time

# `status` is None where the scheduler, and not the script, ended the member.
End = collections.namedtuple("End", "state status")


def call(*words):
    return subprocess.run(words, capture_output=True, text=True)


def call_until_answered(*words):
    for _ in range(60):
        reply = call(*words)
        if reply.returncode == 0 and "error" not in reply.stderr:
            return reply.stdout
        time.sleep(1)
    raise RuntimeError(f"{words}: {reply.stderr}")


class Slurm:
    STATES = {"COMPLETED": "completed", "FAILED": "failed", "NODE_FAIL": "failed", "CANCELLED": "cancelled"}

    def __init__(self):
        self.model = pathlib.Path(os.environ["MODEL"])
        self.troubles = [self.requeue] * 6 + [self.cancel]
        self.disasters = [self.fail_node, self.restart]

    def live(self):
        """Rows of name, member, state and reason."""
        text = call_until_answered("squeue", "-h", "-r", "-o", "%j|%i|%T|%r")
        return [line.split("|") for line in text.splitlines()]

    def members_in(self, job, states):
        return [member for name, member, state, _ in self.live() if name == job.name and state in states]

    def is_left(self, job):
        return bool(self.members_in(job, ["PENDING", "RUNNING"]))

    def requeue(self, job):
        for member in self.members_in(job, ["RUNNING"])[:1]:
            job.events.append("requeue")
            call("scontrol", "requeue", member)

    def requeue_ended(self, job):
        return call("scontrol", "requeue", job.id).returncode == 0

    def cancel(self, job):
        for member in self.members_in(job, ["PENDING", "RUNNING"])[-1:]:
            job.events.append("cancel")
            call("scancel", member)

    def fail_node(self, jobs, chance):
        node = chance.choice(["m8001", "m8002"])
        for job in jobs():
            job.events.append("node")
        call("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=soak")
        for job in jobs():
            job.events.append("node")
        call("scontrol", "update", f"NodeName={node}", "State=RESUME")
        time.sleep(4)

    def restart(self, jobs, chance):
        subprocess.run([f"{os.environ['TESTS']}/sandbox/slurm-sandbox", "restart", self.model], check=True)

    def tend(self):
        """Does what time and an administrator would: requeued jobs start, and nodes come back."""
        for node in call("sinfo", "-h", "-N", "-p", "cosma8-serial", "-t", "drain,down", "-o", "%N").stdout.split():
            call("scontrol", "update", f"NodeName={node}", "State=RESUME")
        for _, member, state, reason in self.live():
            if state == "PENDING" and "held" in reason.lower():
                call("scontrol", "release", member)
            if state == "PENDING" and reason == "BeginTime":
                call("scontrol", "update", f"JobId={member}", "StartTime=now")

    def ends(self):
        """By job name and index, from the log of completions, which hpcgen does not read."""
        ends = collections.defaultdict(dict)
        for line in (self.model / "log/jobcomp.txt").read_text().splitlines():
            row = dict(field.split("=", 1) for field in line.split() if "=" in field)
            code, signal = map(int, row["ExitCode"].split(":"))
            by_itself = row["JobState"] in ("COMPLETED", "FAILED")
            status = (128 + signal if signal else code) if by_itself else None

            # A single job has no index, and nor has a list of waiting members.
            index = int(row.get("ArrayTaskId", 0))
            ends[row["Name"]][index] = End(self.STATES.get(row["JobState"], "cancelled"), status)
        return ends


class Flux:
    STATES = {"COMPLETED": "completed", "FAILED": "failed", "CANCELED": "cancelled"}

    def __init__(self):
        self.troubles = [self.fail_node, self.cancel]
        self.disasters = [self.restart]

    def rows(self, *options):
        """In order of submission."""
        fields = "{id.dec}|{name}|{status}|{returncode}|{exception.type}"
        text = call_until_answered("flux", "jobs", "--count=0", "-no", fields, *options)
        return sorted((line.split("|") for line in text.splitlines()), key=lambda row: int(row[0]))

    def members_in(self, job, states):
        return [row[0] for row in self.rows(f"--name={job.name}") if row[2] in states]

    def is_left(self, job):
        return bool(self.members_in(job, ["DEPEND", "SCHED", "RUN"]))

    def requeue_ended(self, job):
        return False

    def cancel(self, job):
        for member in self.members_in(job, ["DEPEND", "SCHED", "RUN"])[-1:]:
            job.events.append("cancel")
            call("flux", "cancel", member)

    def fail_node(self, job):
        for member in self.members_in(job, ["RUN"])[:1]:
            job.events.append("node")
            call("flux", "job", "raise", "--type=node-failure", member)

    def restart(self, jobs, chance):
        """Of the service that answers queries; a test instance cannot restart as a whole."""
        call("flux", "module", "remove", "job-list")
        time.sleep(1)
        call("flux", "module", "load", "job-list")

    def tend(self):
        pass

    def ends(self):
        ends = collections.defaultdict(dict)
        for _, name, state, code, exception in self.rows("-a"):
            ends[name][len(ends[name]) + 1] = End(self.STATES[state], None if exception else int(code))
        return ends
