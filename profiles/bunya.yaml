format: 1
title: Bunya, University of Queensland
scheduler: slurm
default_partition: general
login_shell: true
module_reset: none
login_hosts: bunya.rcc.uq.edu.au
detect_hosts: ["bunya[1-5]", "bunya[1-5].*"]
contacts: [rcc-support@uq.edu.au]
acknowledgement: Research outputs should credit Bunya. The wording is at https://rcc.uq.edu.au/about/acknowledging-rcc.
notes:
  - A CPU is a hardware thread, so two CPUs are one core.
  - The QOS limits are for all of a user's jobs together. Those on memory, 16T and under the QOS gpu 2T, are not checked.
  - Submit from /scratch, never from /QRISdata. Builds and installs belong in jobs too, not on the login nodes.
  - Jobs are charged to your fair share for what they ask for, with a multiplier for each kind of GPU.
  - Slurm does not hold a GPU job to that GPU's share of CPUs and memory, but the site may end one that blocks idle GPUs. hpcgen refuses it.
sources:
  guide: {title: "UQ RCC documentation (UQ-RCC/hpc-docs), Bunya-User-Guide.md, FairShare.md and Bunya-updates.md", date: 2026-08-21}
source: guide

account_required: true
accounts: "a_?*"
account_help: it is the one that starts with a_ among those that 'groups' prints
sharing: shared
default_time: 30m
max_time: 7d
max_array_index: 1000
cores: 96
threads_per_core: 2
cpu_unit: thread
cpu_arch: x86_64
usable_memory: 2000000M
gpu_request: typed-gres
# The site's own GPU jobs ask for this little, since fair share is charged on the request.
default_cpus_per_gpu: 1
advised_memory_per_gpu: 10G
launcher: srun
cuda_modules: cuda
file_systems: [/scratch, /QRISdata]

qos_levels:
  normal: {max_time: 14d, max_cpus: 1536}
  gpu: {max_time: 7d, max_cpus: 256, max_gpus: 4}
  short: {use: development, max_time: 12h, max_cpus: 1536, max_gpus: 4, notes: &two "A higher priority, for two running jobs."}
  debug: {use: development, max_time: 1h, max_cpus: 1536, max_gpus: 4, notes: *two}
  sdf: {use: restricted, max_cpus: 256, max_gpus: 8, notes: For approved users.}

partitions:
  general:
    max_time: 14d
    one_node_type: true
    qos: [normal, short, debug]
    node_types:
      epyc4: {hosts: "bun[083-115,126-143]", feature: epyc4, cpu_model: EPYC Genoa, usable_memory: 1500000M}
      epyc3: {hosts: "bun[009-067]", feature: epyc3, cpu_model: EPYC Milan}
      epyc5: {hosts: "bun[147-158]", feature: epyc5, cores: 256, usable_memory: 3000000M}
      highmem: {hosts: "bun[006-008]", feature: epyc3, cpu_model: EPYC Milan, usable_memory: 4000000M}
  gpu_cuda:
    min_gpus: 1
    qos: [gpu, short, debug]
    qos_required: true
    node_types:
      l40: {hosts: "bun[077-082]", gpus: 3, gpu_model: L40, gpu_arch: sm_89, gpu_memory: 48G, gres_type: l40, gpu_max_cpus: 64, gpu_max_memory: 700000M}
      l40s: {hosts: "bun[124-125]", gpus: 3, gpu_model: L40S, gpu_arch: sm_89, gpu_memory: 48G, gres_type: l40s, usable_memory: 750000M, gpu_max_cpus: 64, gpu_max_memory: 250000M}
      h100: {<<: &h100 {gpu_model: H100, gpu_arch: sm_90, gpu_memory: 80G, gres_type: h100}, hosts: "bun[072-076,116]", gpus: 3, gpu_max_cpus: 64, gpu_max_memory: 700000M}
      a100: &a100 {hosts: bun003, cores: 128, gpus: 3, gpu_model: A100, gpu_arch: sm_80, gpu_memory: 80G, gres_type: a100, gpu_max_cpus: 86, gpu_max_memory: 700000M}
      a100_pair: {<<: *a100, hosts: bun068, cores: 96, gpus: 2, gpu_max_cpus: 96, gpu_max_memory: 1000000M}
      # A sliced node holds three slices of each of two types, so two types name the same hosts.
      a100_3g: &a100_mig {<<: *a100, hosts: "bun[004-005]", gpu_model: half-A100, gpu_memory: 40G, gres_type: nvidia_a100_80gb_pcie_3g.40gb, gpu_max_cpus: 42, gpu_max_memory: 333000M}
      a100_4g: {<<: *a100_mig, gres_type: nvidia_a100_80gb_pcie_4g.40gb}
      h100_3g: &h100_mig {<<: *h100, hosts: bun071, gpus: 3, gpu_model: half-H100, gpu_memory: 40G, gres_type: nvidia_h100_80gb_pcie_3g.40gb, gpu_max_cpus: 32, gpu_max_memory: 333000M}
      h100_4g: {<<: *h100_mig, gres_type: nvidia_h100_80gb_pcie_4g.40gb}
  gpu_rocm:
    min_gpus: 1
    qos: [gpu, short, debug, sdf]
    qos_required: true
    node_types:
      mi210: &mi210 {hosts: "bun[001-002]", gpus: 2, gpu_model: MI210, gpu_arch: gfx90a, gpu_memory: 64G, gres_type: mi210, usable_memory: 500000M, gpu_max_cpus: 96, gpu_max_memory: 250000M}
      mi210_small: {<<: *mi210, hosts: bun070, cores: 32, usable_memory: 380000M, gpu_max_cpus: 32, gpu_max_memory: 190000M}
      mi300x: &mi300x {hosts: bun144, gpus: 8, gpu_model: MI300X, gpu_arch: gfx942, gpu_memory: 192G, gres_type: mi300x, gpu_max_cpus: 24, gpu_max_memory: 250000M}
      mi300x_small: {<<: *mi300x, hosts: bun145, cores: 64, gpu_max_cpus: 16, gpu_max_memory: 250000M}
      mi355x: {hosts: "bun[159-161]", gpus: 8, gpu_model: MI355X, gpu_arch: gfx950, gpu_memory: 288G, gres_type: mi355x, usable_memory: 2300000M, gpu_max_cpus: 24, gpu_max_memory: 287500M}
  gpu_sxm: {<<: *h100, use: restricted, hosts: "bun[118-120]", gpus: 4, gpu_max_cpus: 48, gpu_max_memory: 250000M, usable_memory: 1000000M, notes: For approved users. The guide does not say which QOS it takes.}
  ext_intersect: {<<: *h100, use: restricted, hosts: bun117, gpus: 4, usable_memory: 1000000M, qos: [gpu, debug], qos_required: true, notes: For ACU users.}

advice:
  no-mpirun: {when: mpirun, note: "mpirun does not work here, by the site's guide; it starts MPI programs with srun"}
  sxm-qos: {partitions: gpu_sxm, note: "the default QOS allows no GPU, so give the one that you were granted with --qos"}
  image-cache: {when: pulled-image, note: "Apptainer keeps what it pulls in your small home folder, unless APPTAINER_CACHEDIR says otherwise"}
