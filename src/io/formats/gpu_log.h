/* gpu.csv: each GPU's gauges, read at an interval by a thread that makes no MPI or CUDA call. */
#pragma once

#include "io/formats/report.h"
#include "platform/base/files.h"
#include "platform/machine/gauges.h"

#include <pthread.h>

/* A zeroed one is stopped. */
typedef struct {
    FilePath path;
    char source[384]; /* the columns that name the rank and its GPU */
    double interval;
    double origin;  /* the clock's reading at which the file's `seconds` would be 0 */
    Gauges *gauges; /* NULL unless this rank is sampling */
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t woken;
    bool stopping;
    struct {
        double sums[GAUGE_COUNT], counts[GAUGE_COUNT], rows, lost_rows;
    } totals;
} GpuLog;

/* Whether Whorl wrote this file. Users often keep nvidia-smi's output under the same name. */
bool is_gpu_log(const char *path);

/* Collective, and all ranks return the same status. The first rank on each GPU samples it every
 * `interval` seconds, after the rows that the file has. It fails if any GPU cannot be sampled, but
 * the others go on, so stop the log in any case. */
Status gpu_log_start(MPI_Comm comm, const Device *device, const char *path, double interval,
                     GpuLog *log);
void gpu_log_stop(GpuLog *log);

/* Collective, on a stopped log. Adds the means over all GPUs and this launch's samples. */
void gpu_log_report(MPI_Comm comm, const GpuLog *log, Report *report);
