add_folder(run
  SOURCES run.c say.c words.c room.c cgroup.c cost.c
          flow.c flow_outputs.c flow_resume.c flow_series.c flow_snapshots.c flow_start.c
          flow_slices.c flow_spectrum.c flow_statistics.c flow_steps.c schedule.c stop.c
          roundtrip.c roundtrip_tables.c roundtrip_timing.c roundtrip_verify.c
          sweep.c sweep_schedule.c sweep_summary.c
  KERNELS roundtrip_kernels.c
  LINK whorl_case whorl_io whorl_fft whorl_flow whorl_statistics)
