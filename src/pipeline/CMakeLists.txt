add_folder(pipeline
  SOURCES cosine_x.c pipeline.c plane_engine.c x_solver.c transpose.c stopwatch.c
          fused/kernels.c fused/line_shape.c fused/planes.c fused/sides.c fused/x.c
          unfused/line_pairs.c unfused/planes.c unfused/plans.c unfused/x.c
  KERNELS cosine_kernels.c fold_kernels.c unfused/line_pairs_kernels.c unfused/unfused_kernels.c
  LINK whorl_equations whorl_fft whorl_jit)

embed_sources(whorl_pipeline fused_sources
  pipeline/fused/*.cu pipeline/fused/*.cuh pipeline/fused/arguments.h pipeline/layout.h
  pipeline/cosine.h pipeline/cosine_pass.h
  equations/*.h modes/*.h exchange/slab.h base/atomics.h base/common.h base/grid.h base/real.h base/totals.h)
