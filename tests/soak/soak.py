"""soak.py slurm|flux COUNT SEED TARGET...

Submits every form of job to a rough cluster and disturbs them, while a second hpcgen keeps asking.
Then it compares what hpcgen said with what happened. The seed fixes the jobs and the troubles, but
not their timing.
"""
import collections
import concurrent.futures
import json
import os
import pathlib
import random
import subprocess
import sys
import threading
import time

from clusters import Flux, Slurm
from jobs import Job
from verdict import differences


def hpcgen(*words):
    return subprocess.run(["hpcgen", *words], capture_output=True, text=True, timeout=900)


class Soak:
    def __init__(self, cluster, target, seed):
        self.cluster = cluster
        self.target = target
        self.chance = random.Random(seed)
        self.open_jobs = set()
        self.over = threading.Event()
        # A disaster waits for submissions, and they for it: at-most-once.sh tests a lost reply.
        self.calm = threading.Lock()

    def close(self, job):
        """True if nothing was done to the job since its end was learnt."""
        with job.lock:
            job.closed = not self.cluster.is_left(job)
            return job.closed

    def wait(self, job):
        while True:
            disturbances = len(job.events)
            if job.follows_logs:
                job.said["logs -f"] = hpcgen("logs", "-f", job.id).stdout
            job.said["wait"] = hpcgen("wait", job.id).returncode

            is_over = self.close(job)
            if len(job.events) > disturbances:
                continue
            if not is_over:
                job.said.setdefault("faults", []).append("wait ended before the job did")
            return

    def live_through(self, job):
        arguments = job.prepare()
        with self.calm:
            reply = hpcgen("submit", *self.target, *arguments)
            if reply.returncode != 0:
                raise RuntimeError(f"{job.name}: {reply.stderr}")
            job.id = reply.stdout.strip()
            self.open_jobs.add(job)

        self.wait(job)
        if job.requeue_after_end and len(job.endings) == 1:
            with self.calm:
                requeued = self.cluster.requeue_ended(job)
            if requeued:
                job.events.append("requeue")
                self.wait(job)
        self.open_jobs.discard(job)

    def cancel_through_hpcgen(self, job):
        job.events.append("cancel")
        if hpcgen("cancel", job.id).returncode == 0 and self.cluster.is_left(job):
            job.said.setdefault("faults", []).append("cancel gave 0 and left part of the job")

    def disturb(self):
        troubles = self.cluster.troubles + [self.cancel_through_hpcgen]
        turn = 0
        while not self.over.wait(1):
            turn += 1
            self.cluster.tend()
            if turn % 12 == 6:
                disaster = self.cluster.disasters[turn // 12 % len(self.cluster.disasters)]
                with self.calm:
                    disaster(lambda: list(self.open_jobs), self.chance)
            elif self.open_jobs:
                job = self.chance.choice(sorted(self.open_jobs, key=lambda each: each.name))
                with job.lock:
                    if not job.closed:
                        self.chance.choice(troubles)(job)

    def keep_asking(self):
        while not self.over.wait(1):
            hpcgen("status")

    def run(self, jobs, at_once):
        with concurrent.futures.ThreadPoolExecutor(at_once + 2) as pool:
            helpers = [pool.submit(self.disturb), pool.submit(self.keep_asking)]
            try:
                list(pool.map(self.live_through, jobs))
            finally:
                self.over.set()
            for helper in helpers:
                helper.result()

        for job in jobs:
            job.said["status"] = json.loads(hpcgen("status", "--json", job.id).stdout)[0]
            job.said["logs"] = hpcgen("logs", job.id).stdout


def main():
    scheduler, count, seed, *target = sys.argv[1:]
    cluster = Slurm() if scheduler == "slurm" else Flux()
    routes = [[], ["--ssh", "login"]] + ([["--rest", os.environ["REST"]]] if "REST" in os.environ else [])
    chance = random.Random(int(seed))
    jobs = [Job(number, chance, routes, pathlib.Path.cwd()) for number in range(int(count))]

    started = time.monotonic()
    Soak(cluster, target, int(seed)).run(jobs, at_once=24 if scheduler == "slurm" else 4)

    ends = cluster.ends()
    found = 0
    for job in jobs:
        for difference in differences(job, ends[job.name]):
            found += 1
            print(f"{job.name} ({job.id}, {job.form}, {job.route[:1]}, {job.endings}, {job.events}): {difference}")

    events = collections.Counter(event for job in jobs for event in set(job.events))
    print(f"{count} jobs in {time.monotonic() - started:.0f} s, disturbed by {dict(events)}: {found} differences")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
