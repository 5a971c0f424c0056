#include "io/formats/gpu_log.h"

#include "platform/base/c_locale.h"
#include "platform/base/clock.h"
#include "platform/base/ranks.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FIRST_COLUMNS "seconds,unix_time,rank,host,uuid"

/* NVML's own readings change no faster than the first. The second keeps a time_t in range. */
static const double SHORTEST_INTERVAL = 0.01;
static const double LONGEST_INTERVAL = 1e8;

/* Ranks on several hosts append to the one file. NFS keeps their rows apart only under a lock, and
 * the parallel file systems that refuse locks append atomically. Closing the file unlocks it. */
static bool append_row(const char *path, const char *row)
{
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return false;
    fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    const bool written = write(file, row, strlen(row)) == (ssize_t)strlen(row);
    return close(file) == 0 && written;
}

static void take_sample(GpuLog *log)
{
    double values[GAUGE_COUNT];
    gauges_read(log->gauges, values);
    char row[2 * sizeof log->source];
    int length = snprintf(row, sizeof row, "%.3f,%lld,%s", clock_seconds() - log->origin,
                          (long long)time(NULL), log->source);
    for (int i = 0; i < GAUGE_COUNT; i++) {
        length += snprintf(row + length, sizeof row - length, ",%.6g%s", values[i],
                           i + 1 < GAUGE_COUNT ? "" : "\n");
        log->totals.sums[i] += isnan(values[i]) ? 0 : values[i];
        log->totals.counts[i] += !isnan(values[i]);
    }
    log->totals.rows++;
    log->totals.lost_rows += !append_row(log->path.text, row);
}

/* Sleeps until the clock shows `due`, and says whether to go on. */
static bool sleep_until(GpuLog *log, double due)
{
    const struct timespec until = {(time_t)due, (long)(1e9 * (due - floor(due)))};
    pthread_mutex_lock(&log->mutex);
    while (!log->stopping && pthread_cond_timedwait(&log->woken, &log->mutex, &until) == 0)
        continue;
    const bool goes_on = !log->stopping;
    pthread_mutex_unlock(&log->mutex);
    return goes_on;
}

static void *keep_sampling(void *context)
{
    use_c_locale();
    GpuLog *log = context;
    double due = clock_seconds();
    do {
        take_sample(log);
        due = fmax(due + log->interval, clock_seconds() + SHORTEST_INTERVAL);
    } while (sleep_until(log, due));
    return NULL;
}

static Status start_thread(GpuLog *log)
{
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC); /* that of clock_seconds */
    pthread_cond_init(&log->woken, &clock);
    pthread_condattr_destroy(&clock);
    const int error = pthread_create(&log->thread, NULL, keep_sampling, log);
    return error ? FAIL(FAILED, "no thread for the sampler: %s", strerror(error)) : OK;
}

bool is_gpu_log(const char *path)
{
    return find_line(path, FIRST_COLUMNS, NULL, 0);
}

static Status create_file(const char *path)
{
    char header[256] = FIRST_COLUMNS;
    for (int i = 0; i < GAUGE_COUNT; i++)
        snprintf(header + strlen(header), sizeof header - strlen(header), ",%s%s", gauge_names[i],
                 i + 1 < GAUGE_COUNT ? "" : "\n");
    return save_text(path, header);
}

/* Drops a row that a kill cut short, and finds how far earlier launches have counted. */
static Status continue_file(const char *path, double *seconds)
{
    if (!file_exists(path))
        return create_file(path);
    if (!is_gpu_log(path))
        return FAIL(FAILED, "%s was not written by Whorl, and is left alone", path);
    FILE *file = fopen(path, "r");
    if (!file)
        return cannot_write(path);
    char *line = NULL;
    size_t size = 0;
    off_t kept = 0;
    for (ssize_t length; (length = getline(&line, &size, file)) > 0 && line[length - 1] == '\n';) {
        *seconds = fmax(*seconds, strtod(line, NULL));
        kept += length;
    }
    free(line);
    fclose(file);
    if (kept == 0)
        return create_file(path);
    return truncate(path, kept) == 0 ? OK : cannot_write(path);
}

static void name_source(GpuLog *log, int rank, const char *uuid)
{
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    host[strcspn(host, ",\"\r\n")] = '\0';
    snprintf(log->source, sizeof log->source, "%d,%s,%s", rank, host, uuid);
}

Status gpu_log_start(MPI_Comm comm, const Device *device, const char *path, double interval,
                     GpuLog *log)
{
    *log = (GpuLog){.path = file_path("%s", path),
                    .interval = fmin(interval, LONGEST_INTERVAL),
                    .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!*device->uuid)
        return FAIL(FAILED, "this run is on the CPU");
    name_source(log, rank_of(comm), device->uuid);
    Gauges *gauges = NULL;
    const bool is_first_on_gpu = count_sharers(comm, device).before_on_gpu == 0;
    Status status = is_first_on_gpu ? gauges_open(device->uuid, &gauges) : OK;
    int any_open = gauges != NULL;
    MPI_Allreduce(MPI_IN_PLACE, &any_open, 1, MPI_INT, MPI_LOR, comm);

    double earlier = 0;
    const Status ready =
        agree(comm, any_open && rank_of(comm) == 0 ? continue_file(path, &earlier) : OK);
    MPI_Bcast(&earlier, 1, MPI_DOUBLE, 0, comm);
    log->origin = clock_seconds() - earlier;
    log->gauges = gauges;
    if (gauges)
        status = ready == OK ? start_thread(log) : ready;
    if (status != OK) {
        gauges_close(gauges);
        log->gauges = NULL;
    }
    return agree(comm, status);
}

void gpu_log_stop(GpuLog *log)
{
    if (!log->gauges)
        return;
    pthread_mutex_lock(&log->mutex);
    log->stopping = true;
    pthread_cond_signal(&log->woken);
    pthread_mutex_unlock(&log->mutex);
    pthread_join(log->thread, NULL);
    pthread_cond_destroy(&log->woken);
    gauges_close(log->gauges);
    log->gauges = NULL;
}

void gpu_log_report(MPI_Comm comm, const GpuLog *log, Report *report)
{
    GpuLog all = {0};
    MPI_Allreduce(&log->totals, &all.totals, sizeof all.totals / sizeof(double), MPI_DOUBLE,
                  MPI_SUM, comm);
    report_integer(report, "gpu_samples", (int64_t)all.totals.rows);
    if (all.totals.lost_rows > 0)
        report_integer(report, "gpu_samples_unwritten", (int64_t)all.totals.lost_rows);
    for (int i = 0; i < GAUGE_COUNT; i++) {
        char key[64];
        snprintf(key, sizeof key, "gpu_mean_%s", gauge_names[i]);
        if (all.totals.counts[i] > 0)
            report_number(report, key, all.totals.sums[i] / all.totals.counts[i]);
    }
}
