#include "io/hdf/spool.h"

#include "platform/base/device_ops.h"
#include "platform/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Several, so that one piece's checksum is taken while another is written. */
enum { MOST_THREADS = 4, ALIGNMENT = 64 };

typedef struct Job {
    struct Job *next;
    SpoolPiece work; /* a sync has only the file */
    int64_t start;   /* of its room */
    bool is_done;
} Job;

/* The buffer is a ring. Places count on past its end, and room comes free in the jobs' order. */
struct Spool {
    const DeviceOps *memory;
    char *buffer;
    int64_t capacity, end;
    pthread_t threads[MOST_THREADS];
    int thread_count;
    bool has_started;

    pthread_mutex_t mutex; /* for all below, the files' errors and the tallies */
    pthread_cond_t changed;
    Job *first, *untaken, *last;
    bool is_closing;
};

static int write_piece(const SpoolPiece *work, char *values, Tally *tally)
{
    const int file = work->file->descriptor;
    const int64_t size = (int64_t)value_bytes(work->array);
    const int64_t offset = work->offset + place_in_array(work->array, &work->piece, 0) * size;
    piece_convert(&work->piece, work->array, work->precision, values);
    tally_piece(work->array, &work->piece, values, tally);
    if (!write_at(file, values, work->piece.values * size, offset))
        return errno;
    /* Only a hint, to start the disk now. The sync reports what fails. */
    sync_file_range(file, offset, work->piece.values * size, SYNC_FILE_RANGE_WRITE);
    return 0;
}

/* Returns an errno. EINVAL means that this file system has nothing to sync. */
static int carry_out(const Spool *spool, const Job *job, Tally *tally)
{
    if (job->work.array)
        return write_piece(&job->work, spool->buffer + job->start % spool->capacity, tally);
    return fsync(job->work.file->descriptor) == 0 || errno == EINVAL ? 0 : errno;
}

/* It is called with the mutex, and works without. */
static void serve_one(Spool *spool)
{
    Job *job = spool->untaken;
    spool->untaken = job->next;
    while (!job->work.array && spool->first != job)
        pthread_cond_wait(&spool->changed, &spool->mutex);
    SpoolFile *file = job->work.file;
    if (!file->error) {
        Tally tally = {0};
        pthread_mutex_unlock(&spool->mutex);
        const int error = carry_out(spool, job, &tally);
        pthread_mutex_lock(&spool->mutex);
        file->error = file->error ? file->error : error;
        if (job->work.tally)
            tally_add(job->work.tally, tally);
    }
    job->is_done = true;
}

static void *serve(void *context)
{
    Spool *spool = context;
    pthread_mutex_lock(&spool->mutex);
    while (spool->untaken || !spool->is_closing) {
        if (!spool->untaken) {
            pthread_cond_wait(&spool->changed, &spool->mutex);
            continue;
        }
        serve_one(spool);
        while (spool->first && spool->first->is_done) {
            Job *done = spool->first;
            spool->first = done->next;
            free(done);
        }
        pthread_cond_broadcast(&spool->changed);
    }
    pthread_mutex_unlock(&spool->mutex);
    return NULL;
}

Spool *spool_create(const Device *device, size_t capacity)
{
    Spool *spool = malloc(sizeof *spool);
    if (!spool)
        return NULL;
    /* A GPU copies several times as fast into pinned memory, but a small buffer does not repay the
     * pinning. A Pool would also fill it with zeros. */
    *spool = (Spool){.memory = capacity > piece_bytes ? device->ops : &cpu_ops,
                     .capacity = round_up((int64_t)capacity, ALIGNMENT)};
    pthread_mutex_init(&spool->mutex, NULL);
    pthread_cond_init(&spool->changed, NULL);
    return spool;
}

/* The threads inherit a mask that leaves signals to the caller's. */
static void start(Spool *spool)
{
    spool->has_started = true;
    spool->buffer = spool->memory->allocate_host(spool->capacity);
    const int64_t wanted = MIN(divide_up(spool->capacity, (int64_t)piece_bytes), MOST_THREADS);
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    while (spool->buffer && spool->thread_count < wanted &&
           pthread_create(&spool->threads[spool->thread_count], NULL, serve, spool) == 0)
        spool->thread_count++;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

void spool_destroy(Spool *spool)
{
    if (!spool)
        return;
    pthread_mutex_lock(&spool->mutex);
    spool->is_closing = true;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->mutex);
    for (int i = 0; i < spool->thread_count; i++)
        pthread_join(spool->threads[i], NULL);
    if (spool->buffer)
        spool->memory->release_host(spool->buffer);
    pthread_cond_destroy(&spool->changed);
    pthread_mutex_destroy(&spool->mutex);
    free(spool);
}

bool spool_accepts(Spool *spool, size_t bytes)
{
    if (!spool || (int64_t)bytes > spool->capacity)
        return false;
    if (!spool->has_started)
        start(spool);
    return spool->thread_count > 0;
}

/* Returns the place of some room that does not cross the buffer's end. */
static int64_t take_room(Spool *spool, int64_t bytes)
{
    int64_t place = spool->end;
    if (place % spool->capacity + bytes > spool->capacity)
        place = round_up(place, spool->capacity);
    pthread_mutex_lock(&spool->mutex);
    while (spool->first && place + bytes - spool->first->start > spool->capacity)
        pthread_cond_wait(&spool->changed, &spool->mutex);
    place = spool->first ? place : 0;
    pthread_mutex_unlock(&spool->mutex);
    spool->end = place + round_up(bytes, ALIGNMENT);
    return place;
}

static Status add_job(Spool *spool, const SpoolPiece *work, int64_t place)
{
    Job *job = malloc(sizeof *job);
    if (!job)
        return FAIL(FAILED, "out of host memory for writing a file");
    *job = (Job){.work = *work, .start = place};
    pthread_mutex_lock(&spool->mutex);
    *(spool->first ? &spool->last->next : &spool->first) = job;
    spool->last = job;
    spool->untaken = spool->untaken ? spool->untaken : job;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->mutex);
    return OK;
}

Status spool_write(Spool *spool, const SpoolPiece *piece, const Part *part)
{
    const size_t given =
        value_bytes(&(Array){.kind = piece->array->kind, .precision = piece->precision});
    const int64_t widest = (int64_t)MAX(given, value_bytes(piece->array));
    const int64_t place = take_room(spool, piece->piece.values * widest);
    TRY(piece_fetch(&piece->piece, part, given, spool->buffer + place % spool->capacity));
    return add_job(spool, piece, place);
}

Status spool_sync(Spool *spool, SpoolFile *file)
{
    return spool->thread_count > 0 ? add_job(spool, &(SpoolPiece){.file = file}, spool->end) : OK;
}

bool spool_is_busy(Spool *spool)
{
    if (!spool)
        return false;
    pthread_mutex_lock(&spool->mutex);
    const bool is_busy = spool->first;
    pthread_mutex_unlock(&spool->mutex);
    return is_busy;
}

void spool_wait(Spool *spool)
{
    if (!spool)
        return;
    pthread_mutex_lock(&spool->mutex);
    while (spool->first)
        pthread_cond_wait(&spool->changed, &spool->mutex);
    pthread_mutex_unlock(&spool->mutex);
}
