"""The jobs of the soak test: what each is told to do, and what it really did."""
import collections
import pathlib
import shlex
import threading

WORK = str(pathlib.Path(__file__).resolve().with_name("work"))
FORMS = ["program", "tasks", "run", "batch", "array", "pack", "chain"]
TEXTS = ["plain", "two words", "Dear {{name}},", "$HOME `id` 'a' \"b\"", "-n: \\ * é"]

Attempt = collections.namedtuple("Attempt", "index token status")


class Job:
    def __init__(self, number, chance, routes, root):
        self.name = f"soak{number}"
        self.form = FORMS[number % len(FORMS)]
        self.route = chance.choice(routes)
        self.text = chance.choice(TEXTS)
        self.folder = root / self.name
        self.follows_logs = chance.random() < 0.3
        # It never comes, but the script is one that could pass it on. REST on 22.05 cannot ask for it.
        self.signal = ["--signal", "USR1"] if chance.random() < 0.25 and "--rest" not in self.route else []
        self.requeue_after_end = chance.random() < 0.1

        count = {"array": 3, "pack": 6, "chain": 3}.get(self.form, 1)
        self.endings = [chance.choice([0] * 4 * count + [1, 3, 137]) for _ in range(count)]
        if self.form == "chain" and chance.random() < 0.4:
            self.endings[chance.randrange(count)] = "finish"

        self.id = None
        # Nothing is done to the job once it is closed.
        self.lock = threading.Lock()
        self.closed = False
        self.events = []
        self.said = {}

    def indices(self):
        return range(1, len(self.endings) + 1)

    def prepare(self):
        """Makes its folder, and returns its arguments for `hpcgen submit`."""
        self.folder.mkdir()
        (self.folder / "text").write_text(self.text)
        (self.folder / "truth").touch()

        index = "{index}" if len(self.endings) > 1 else "1"
        command = [WORK, self.name, index, self.text, *map(str, self.endings)]
        (self.folder / "job.sh").write_text(f"#!/bin/bash\ntrap 'echo bye' EXIT\n{shlex.join(command)}\n")

        members = f"1-{len(self.endings)}"
        body = {
            "program": command,
            "tasks": ["-n", "2", *command],
            "run": ["--run", f"{shlex.join(command)} | cat"],
            "batch": ["--batch", str(self.folder / "job.sh")],
            "array": ["-a", members, *command],
            "pack": ["-a", f"{members}%2", "--pack", *command],
            "chain": ["--repeat", str(len(self.endings)), *command],
        }[self.form]
        return ["-J", self.name, "-D", str(self.folder), *self.route, *self.signal, *body]

    def attempts(self):
        """Each start of its program, in order. The status is None where it did not reach its end."""
        rows = [line.split() for line in (self.folder / "truth").read_text().splitlines()]
        ends = {token: int(status) for kind, _, token, status in rows if kind == "end"}
        return [Attempt(int(index), token, ends.get(token)) for kind, index, token, _ in rows if kind == "start"]

    def last_attempts(self):
        return {attempt.index: attempt for attempt in self.attempts()}

    def had_wrong_input(self):
        return "wrong-input" in (self.folder / "truth").read_text()

    def planned_indices(self):
        """Those that run if nothing disturbs the job."""
        for index, ending in zip(self.indices(), self.endings):
            yield index
            if self.form == "chain" and ending != 0:
                return

    def planned_status(self):
        endings = [self.endings[index - 1] for index in self.planned_indices()]
        return max(0 if ending == "finish" else ending for ending in endings)
