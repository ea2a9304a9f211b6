"""Compares what hpcgen said of a job with what the job did, and with the scheduler's record."""
from clusters import End

NEVER_STARTED = End("cancelled", None)


def member_ends(job, recorded):
    if job.form not in ("array", "chain"):
        return list(recorded.values()) or [NEVER_STARTED]
    return [recorded.get(index, NEVER_STARTED) for index in job.indices()]


def is_same_status(member, status):
    """An end that only the accounts gave may be uncertain, if it says so."""
    reason = member.get("reason") or ""
    return member["status"] == status or f"or {status};" in reason or "not known" in reason


def check_status(job, ends):
    for member, end in zip(job.said["status"]["members"], ends):
        if member["state"] != end.state or (end.status is not None and not is_same_status(member, end.status)):
            yield f"status has {member}, and the scheduler {end}"
    if len(job.said["status"]["members"]) != len(ends):
        yield "status lacks members"


def check_wait(job, ends):
    waited = job.said["wait"]
    deciding = ends[-1:] if job.form == "chain" else ends
    if (waited == 0) != all(end.state == "completed" for end in deciding):
        yield f"wait gave {waited}, and the scheduler has {ends}"
    if waited != job.said["status"]["status"]:
        yield f"wait gave {waited}, and status {job.said['status']['status']}"

    planned = job.planned_status()
    if not job.events and not is_same_status({"status": waited, "reason": job.said["status"]["detail"]}, planned):
        yield f"wait gave {waited} for an undisturbed job that ends with {planned}"


def check_work(job):
    last = job.last_attempts()
    if job.had_wrong_input():
        yield "the program had another's input"
    if job.form == "chain":
        return

    if job.said["wait"] == 0 and any(index not in last or last[index].status != 0 for index in job.indices()):
        yield f"wait gave 0, and the work was {last}"
    if "cancel" not in job.events and "node" not in job.events and set(last) != set(job.indices()):
        yield f"only {sorted(last)} ran"


def check_chain(job):
    order = [attempt.index for attempt in job.attempts()]
    if order != sorted(order):
        yield f"the links ran in the order {order}"

    # Where a failed node is not followed by a requeue, the chain goes on without that link.
    ran = sorted(set(order))
    planned = list(job.planned_indices())
    if set(job.events) <= {"requeue"} and ran != planned:
        yield f"the links {ran} ran, and not {planned}"

    last = job.last_attempts()
    if job.said["wait"] == 0 and (not ran or last[ran[-1]].status != 0):
        yield f"wait gave 0, and the work was {last}"


def check_pack(job, end):
    if end.status is None:
        return
    lines = [line for table in job.folder.glob("*.cases.tsv") for line in table.read_text().splitlines()[1:]]
    stated = {int(line.split("\t")[0]): line.split("\t")[1] for line in lines}
    done = {index: str(attempt.status) for index, attempt in job.last_attempts().items()}
    if stated != done and "node" not in job.events:
        yield f"the results are {stated}, and the work was {done}"


def check_logs(job, ends):
    for command in ("logs", "logs -f"):
        lines = [line for line in job.said.get(command, "").splitlines() if line.startswith("out ")]
        if any(line.split()[1] != job.name for line in lines):
            yield f"{command} printed another job's log"

        for index, attempt in job.last_attempts().items():
            end = ends[index - 1] if len(ends) > 1 else ends[0]
            line = f"out {job.name} {index} {attempt.token}"
            is_last_run = end.status is not None and attempt.status is not None
            if command in job.said and is_last_run and line not in lines:
                yield f"{command} lacks '{line}'"


def differences(job, recorded):
    ends = member_ends(job, recorded)
    yield from job.said.get("faults", [])
    yield from check_status(job, ends)
    yield from check_wait(job, ends)
    yield from check_work(job)
    yield from check_logs(job, ends)
    if job.form == "chain":
        yield from check_chain(job)
    if job.form == "pack":
        yield from check_pack(job, ends[0])
    if job.form != "chain" and "cancel" not in job.events and any(end.state == "cancelled" for end in ends):
        yield "it was cancelled, and nobody asked for that"
