format: 1
title: Corona, Lawrence Livermore National Laboratory
scheduler: flux
default_partition: pbatch
login_hosts: corona.llnl.gov
detect_hosts: "corona[0-9]*"
detect_variables: {LCSCHEDCLUSTER: corona}
contacts: ["LC Hotline: lc-hotline@llnl.gov, 925-422-4531"]
notes:
  - Jobs get whole nodes. The Slurm commands on this machine are wrappers around Flux.
  - A bank (--account) is optional; each user has a default.
  - The usage policy is printed by 'news job.lim.corona'.
  - Parallel storage is /p/lustre3. Each node has 1500 GB at /l/ssd.
sources:
  site: {title: "LLNL's hardware page for Corona", date: read 2027-01}
  tutorial: {title: "LLNL/HPC-Tutorials, flux/section3.md and section4.md", date: 2025-03-11}
  launcher: {title: "LBANN/HPC-launcher, systems/lc/corona.py", date: 2026-08-02}
  mpibind: {title: "LLNL/mpibind, flux/plugin.c, flux/options.md and tutorials/flux", date: 2025-12-03}
  spack: {title: "LLNL/radiuss-spack-configs, toss_4_x86_64_ib/corona", date: 2025-12-19}
source: site
cited: {default_partition: tutorial, default_time: tutorial, gpu_arch: launcher, rocm: spack}

default_time: 30m
sharing: whole
cores: 48
cpu_model: AMD Rome
cpu_arch: x86_64
memory: 256G
gpus: 8
gpu_model: MI50
gpu_arch: gfx906
gpu_memory: 32G
gpus_split: true
file_systems: [/p/lustre3, /l/ssd]
rocm: [/opt/rocm-5.7.1, /opt/rocm-6.0.2, /opt/rocm-6.4.2]

partitions:
  pbatch: {nodes: 105, max_time: 24h, source: tutorial}
  pdebug: {nodes: 16, max_time: 1h, use: development, source: tutorial}

advice:
  # mpibind overrides Flux's affinity, and deals out the GPUs near a step's cores whatever was asked
  # for. That gives each rank its own near GPU only when the ranks fill the node. The mask that it may have given
  # the whole job would hide Flux's own.
  mpibind-off: {source: mpibind, unless: [task-per-gpu, own-gpus, all-cores], launcher_options: -o mpibind=off --env=-ROCR_VISIBLE_DEVICES}
  # mpibind would set these two in each task, over the user's values, and for PyTorch too. So the script sets them in its place.
  own-placement: {source: mpibind, when: [task-per-gpu, own-gpus, all-cores], launcher_options: "-o mpibind=omp_places,omp_proc_bind"}
  threads: {source: mpibind, when: [task-per-gpu, own-gpus, all-cores, threads], environment: {OMP_PLACES: threads, OMP_PROC_BIND: spread}}
  container: {when: container, note: "the profile's sources name no container runtime, so the job tries Apptainer"}
