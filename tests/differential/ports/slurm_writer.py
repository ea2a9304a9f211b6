"""Draws Slurm scripts. The weights are counts in 2,500 public scripts, raised where a shape is very rare."""
from .chance import Chance
from .places import MOST_CORES, MOST_GPUS, Place
from .scripts import Options, Promise, number, slurm_shell, slurm_step, start_slurm_script
from .writer import Writer

LETTERS = {"nodes": "N", "ntasks": "n", "cpus-per-task": "c", "gpus": "G", "time": "t", "job-name": "J",
           "output": "o", "error": "e", "array": "a", "chdir": "D", "label": "l", "unbuffered": "u"}
SIZE_NAMES = {"N": "nodes", "n": "ntasks", "p": "ntasks-per-node", "c": "cpus-per-task"}

# Which sizes are given, by their letters in SIZE_NAMES.
LAUNCHED_HEADERS = {"Npc": 139, "Np": 127, "N": 92, "Nn": 69, "n": 53, "": 50, "nc": 50, "Nnc": 43, "Nc": 34,
                    "Nnpc": 29, "c": 28, "npc": 17, "Nnp": 13, "pc": 10, "p": 9}
OTHER_HEADERS = {"Nn": 230, "c": 223, "": 199, "Npc": 162, "Nnc": 156, "nc": 145, "N": 144, "Np": 139, "Nc": 137,
                 "n": 134, "npc": 15, "p": 12, "Nnpc": 10}
SRUN_SIZES = {"": 344, "n": 86, "Nn": 48, "c": 33, "nc": 24, "Nnc": 25, "p": 10, "np": 14, "N": 6}

NODES = {1: 306, 2: 83, 3: 13, 4: 80}
TASKS_PER_NODE = {1: 139, 2: 19, 4: 45, 8: 46, 16: 15}
CPUS_PER_TASK = {1: 85, 2: 14, 4: 33, 8: 38, 10: 25, 12: 15, 16: 25, 32: 16}
GPU_OPTIONS = {"gres": 836, "gpus": 97, "gpus-per-node": 77, "gpus-per-task": 41, "cpus-per-gpu": 35}

# Percentages.
HEADER_EXTRAS = {("job-name", "solve"): 74, ("mail-type", "END"): 28, ("exclusive", ""): 8, ("export", "ALL"): 4,
                 ("hint", "nomultithread"): 2, ("no-requeue", ""): 2, ("open-mode", "append"): 1,
                 ("export", "ALL,SETTING=job"): 2}
SRUN_EXTRAS = {("mpi", "pmi2"): 10, ("label", ""): 5, ("unbuffered", ""): 4, ("cpu-bind", "cores"): 4,
               ("export", "ALL"): 2, ("kill-on-bad-exit", "1"): 2, ("output", "out-step.txt"): 3, ("wait", "60"): 1,
               ("distribution", "block:block"): 1, ("chdir", "sub"): 3, ("export", "ALL,SETTING=step"): 1}
MPIRUN_EXTRAS = {"--bind-to none": 5, "--bind-to core": 3, "--mca btl self,tcp": 5, "-x SETTING=other": 3,
                 "-wdir sub": 3}

# Each has what it means, how often it is read, and the option without which it is unset.
VARIABLES = (
    ("id", "SLURM_JOB_ID", 10, ""), ("id", "SLURM_JOBID", 5, ""), ("id", "SLURM_ARRAY_JOB_ID", 14, "array"),
    ("hosts", "SLURM_JOB_NODELIST", 4, ""), ("hosts", "SLURM_NODELIST", 2, ""), ("hosts", "SLURMD_NODENAME", 1, ""),
    ("text", "SLURM_NTASKS", 6, "ntasks"), ("text", "SLURM_JOB_NUM_NODES", 4, ""), ("text", "SLURM_NNODES", 3, ""),
    ("text", "SLURM_JOB_NAME", 4, "job-name"), ("text", "SLURM_NTASKS_PER_NODE", 4, "ntasks-per-node"),
    ("text", "SLURM_PROCID", 1, ""), ("text", "SLURM_NODEID", 1, ""), ("index", "SLURM_ARRAY_TASK_ID", 100, "array"),
    ("cpus", "SLURM_CPUS_PER_TASK", 5, "cpus-per-task"), ("node_cpus", "SLURM_CPUS_ON_NODE", 2, ""),
)


class SlurmWriter(Writer):
    def __init__(self, chance: Chance, place: Place, uses_gpus: bool, is_quick: bool) -> None:
        super().__init__(chance, is_quick)
        header = self.draw_sizes()
        if uses_gpus:
            self.draw_gpus(header)
        self.draw_the_rest(header)

        self.script = start_slurm_script(place, header)
        self.script.directives += [f"#SBATCH {word}" for word in chance.spell(header, LETTERS)]

        # Whole nodes have room for more tasks than the header names.
        is_whole = place.whole_nodes or "exclusive" in header
        if is_whole and self.is_launched and not header.keys() & {"ntasks", "ntasks-per-node"}:
            self.room = chance.at_most(MOST_CORES // self.cpus, TASKS_PER_NODE)

    def draw_sizes(self) -> Options:
        chance = self.chance
        given = chance.among(LAUNCHED_HEADERS if self.is_launched else OTHER_HEADERS)
        if self.shape in ("background", "failing rank") and not set("np") & set(given):
            given += "p"

        may_spread = self.is_launched or chance.percent(8)
        self.nodes = chance.among(NODES) if may_spread and ("N" in given or "np" in given) else 1
        self.per_node = chance.among(TASKS_PER_NODE) if set("np") & set(given) else 1
        if self.shape in ("background", "failing rank"):
            self.per_node = max(self.per_node, 2)
        self.cpus = chance.at_most(MOST_CORES // self.per_node, CPUS_PER_TASK) if "c" in given else 1
        self.room = self.per_node

        counts = {"N": self.nodes, "n": self.nodes * self.per_node, "p": self.per_node, "c": self.cpus}
        return {SIZE_NAMES[letter]: counts[letter] for letter in given}

    def draw_gpus(self, header: Options) -> None:
        option = self.chance.among(GPU_OPTIONS)
        count = self.chance.among({1: 60, 2: 15, 4: 25})
        one_for_each_task = 1 < self.per_node <= MOST_GPUS
        if one_for_each_task and self.chance.percent(70):
            count = self.per_node

        if option == "gpus-per-task" and self.per_node <= MOST_GPUS and header.keys() & {"ntasks", "ntasks-per-node"}:
            header[option] = 1
        elif option == "gpus":
            header[option] = count * self.nodes
        elif option == "gpus-per-node":
            header[option] = count
        else:
            header["gres"] = f"gpu:{count}"
        if option == "cpus-per-gpu" and "cpus-per-task" not in header and self.per_node <= count:
            header[option] = 4

    def draw_the_rest(self, header: Options) -> None:
        chance = self.chance
        header["time"] = chance.choice(["00:10:00", "30", "1:00:00", "0-00:20"])
        header |= {name: value for (name, value), share in HEADER_EXTRAS.items() if chance.percent(share)}
        header |= chance.choice([{"mem": "16G"}] * 3 + [{"mem-per-cpu": "1G"}] + [{}] * 3)
        if chance.percent(3):
            header["chdir"] = chance.choice([".", "./", "sub"])

        if self.shape == "background":
            header.pop("mem", None)
            header["mem-per-cpu"] = "1G"
        elif self.shape == "signal":
            header["time"] = 2
            header["signal"] = chance.choice(["USR1@75", "B:USR1@75", "SIGUSR1@75"])
        elif self.shape != "failing rank" and chance.percent(12):
            header["array"] = chance.choice(["0-1", "1-2", "3,7", "1-2%1"])

        logs = ["out-%A_%a.log"] if "array" in header else ["out-%j.log", "out.log", "out.%J"]
        if "job-name" in header and "array" not in header:
            logs.append("out-%x-%j.log")
        if chance.percent(65):
            header["output"] = chance.choice(logs)
        if chance.percent(37):
            header["error"] = "errors-%j.log"

    def add_preamble(self) -> None:
        header = self.script.header
        if "array" not in header and self.chance.percent(3):
            self.add_look_at_log()
        if self.chance.percent(4):
            self.add_seed()
        if self.chance.percent(3):
            self.add("export SLURM_JOB_NAME=other", self.script.report("text=$(printenv SLURM_JOB_NAME)"))
        if self.chance.percent(6):
            self.add('cd "$SLURM_SUBMIT_DIR"')
        if self.chance.percent(20):
            self.add(f"export OMP_NUM_THREADS={self.chance.choice([self.cpus, *self.cpu_variables()])}")
        for kind, name, share, option in VARIABLES:
            if (not option or option in header) and self.chance.percent(share):
                self.add(self.script.report(f"{kind}=" + self.chance.choice([f"${name}", f'"${{{name}}}"'])))
        if self.chance.percent(4):
            self.add('HEAD=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)',
                     self.script.report("hosts=$HEAD"))

    def add_look_at_log(self) -> None:
        log = str(self.script.header.get("output", "slurm-%j.out"))
        for tag, variable in {"%j": "${SLURM_JOB_ID}", "%J": "$SLURM_JOB_ID", "%x": "$SLURM_JOB_NAME"}.items():
            log = log.replace(tag, variable)
        self.add(self.script.report(f"text=$(ls {log} | wc -l)"))

    def add_seed(self) -> None:
        seed = self.chance.choice(["$SLURM_JOB_ID", "$((SLURM_JOB_ID * 2))", "$COPY", "$((COPY + COPY))"])
        if "COPY" in seed:
            self.add("COPY=$SLURM_JOB_ID")
        self.add(self.script.report(f"seed={seed}"))

    def cpu_variables(self) -> list[str]:
        has_count = "cpus-per-task" in self.script.header
        return ["$SLURM_CPUS_PER_TASK", "${SLURM_CPUS_PER_TASK:-1}"] if has_count else []

    def size_variables(self) -> dict[tuple[str, int], list[str]]:
        """The scheduler's variables that can stand for an option with a given count."""
        header = self.script.header
        nodes = ["$SLURM_NNODES", "$SLURM_JOB_NUM_NODES"]
        tasks = [f"$((SLURM_NNODES * {self.room}))"]
        if header.keys() & {"ntasks", "ntasks-per-node"}:
            tasks += ["$SLURM_NTASKS", "${SLURM_NTASKS}", '"$SLURM_NTASKS"', "$SLURM_NTASKS", "$SLURM_NPROCS"]

        variables = {("nodes", self.nodes): nodes, ("ntasks", self.nodes): nodes,
                     ("ntasks", self.nodes * self.room): tasks, ("cpus-per-task", self.cpus): self.cpu_variables()}
        if "ntasks-per-node" in header:
            variables["ntasks-per-node", self.per_node] = ["$SLURM_NTASKS_PER_NODE"]
        return variables

    def draw_step(self, given: str) -> dict[str, int]:
        """The sizes of the whole job, of one task on each node, of half the tasks, or of a single task."""
        extent = self.chance.among({"all": 62, "each node": 14, "half": 8, "one": 16})
        nodes = 1 if extent == "one" else self.nodes
        per_node = {"all": self.room, "half": max(self.room // 2, 1)}.get(extent, 1)
        counts = {"N": nodes, "n": nodes * per_node, "p": per_node, "c": self.cpus}
        if "n" not in given:
            counts |= {"N": self.nodes, "p": self.room}
        if "c" not in self.given_sizes() and "n" in given:
            counts["c"] = self.chance.at_most(self.room // per_node, CPUS_PER_TASK)
        return {SIZE_NAMES[letter]: counts[letter] for letter in given}

    def given_sizes(self) -> str:
        return "".join(letter for letter, name in SIZE_NAMES.items() if name in self.script.header)

    def launcher(self) -> tuple[str, Promise]:
        return self.srun() if self.chance.percent(70) else self.mpirun()

    def srun(self) -> tuple[str, Promise]:
        counts = self.draw_step(self.chance.among(SRUN_SIZES))
        options = self.sizes(counts, self.size_variables())
        options |= {name: value for (name, value), share in SRUN_EXTRAS.items() if self.chance.percent(share)}

        gpus = number(self.script.header, "gres")
        if gpus and self.chance.percent(12):
            options |= self.chance.choice([{"gres": "gpu:1"}, {"gres": f"gpu:{gpus}"}, {"gpu-bind": "closest"}])
        return self.spell_srun(options, counts)

    def spell_srun(self, options: Options, counts: dict[str, int]) -> tuple[str, Promise]:
        return " ".join(["srun", *self.chance.spell(options, LETTERS)]), slurm_step(self.script, {**options, **counts})

    def mpirun(self) -> tuple[str, Promise]:
        words = [self.chance.among({"mpirun": 170, "mpiexec": 35})]
        counts = self.draw_step(self.chance.among({"": 75, "n": 120, "np": 14}))
        sizes = self.sizes(counts, self.size_variables())
        if "ntasks" in sizes:
            words.append(f"{self.chance.choice(['-np', '-n'])} {sizes['ntasks']}")
        if "ntasks-per-node" in sizes:
            words.append(self.chance.choice(["--map-by ppr:{}:node", "-npernode {}"]).format(sizes["ntasks-per-node"]))

        extra = self.chance.among(MPIRUN_EXTRAS | {"": 100 - sum(MPIRUN_EXTRAS.values())})
        return " ".join([*words, extra]).rstrip(), slurm_step(self.script, {**counts})

    def plain_launcher(self, is_failing: bool) -> tuple[str, Promise]:
        launchers = ["srun", "srun", "srun --kill-on-bad-exit=1", "srun -K", "mpirun"] if is_failing else ["srun"]
        return self.chance.choice(launchers), slurm_step(self.script, {})

    def background_launcher(self) -> tuple[str, Promise]:
        counts = {"nodes": 1, "ntasks": self.chance.choice([1, self.per_node // 2]), "cpus-per-task": self.cpus}
        if self.nodes == 1 and self.chance.percent(25):
            return f"mpirun -np {counts['ntasks']} --bind-to none", slurm_step(self.script, {**counts})

        sharing = "overlap" if self.script.place.gpus else self.chance.choice(["exclusive", "exact", "overlap"])
        return self.spell_srun({**counts, sharing: ""}, counts)

    def shell_promise(self) -> Promise:
        return slurm_shell(self.script)

    def rank_variable(self, launcher: str) -> str:
        if not launcher.startswith("srun"):
            return "text=$OMPI_COMM_WORLD_RANK"
        return "text=$" + self.chance.among({"SLURM_PROCID": 22, "SLURM_NTASKS": 5, "SLURM_NNODES": 5})

    def signals_the_shell(self) -> bool:
        return str(self.script.header["signal"]).startswith("B:")
