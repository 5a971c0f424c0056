#include "platform/jit/binaries.h"

#include "platform/base/c_locale.h"
#include "platform/jit/cache.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A compiler takes a few hundred MB, and a login node has others to serve. */
enum { MOST_THREADS = 16 };

typedef struct {
    const Program *programs;
    int count, architecture;
    Binary *binaries; /* NULL to fill the cache alone */

    pthread_mutex_t mutex; /* for the rest */
    int next;
    CacheTally tally;
    Status status;
    char message[MESSAGE_SIZE];
} Queue;

static Status obtain(const Queue *queue, int number, bool *found)
{
    const Program *program = &queue->programs[number];
    const uint64_t key = cache_key(program, queue->architecture);
    Binary binary;
    *found = cache_read(key, &binary);
    Status status = *found ? OK : compile(program, queue->architecture, &binary);
    if (status == OK && !*found && cache_write(key, &binary) != OK && !queue->binaries)
        status = FAILED;
    if (queue->binaries)
        queue->binaries[number] = binary;
    else
        free(binary.bytes);
    return status;
}

static void *serve(void *context)
{
    use_c_locale();
    Queue *queue = context;
    pthread_mutex_lock(&queue->mutex);
    while (queue->next < queue->count && queue->status == OK) {
        const int number = queue->next++;
        pthread_mutex_unlock(&queue->mutex);
        bool found = false;
        const Status status = obtain(queue, number, &found);
        pthread_mutex_lock(&queue->mutex);
        ++*(found ? &queue->tally.found : &queue->tally.compiled);
        if (status != OK && queue->status == OK) {
            queue->status = status;
            snprintf(queue->message, sizeof queue->message, "%s", failure_message());
        }
    }
    pthread_mutex_unlock(&queue->mutex);
    return NULL;
}

/* This thread serves too, so the work is done even if no other can be started. */
static Status work_through(Queue *queue)
{
    cpu_set_t cores;
    const int usable = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    const int wanted = MIN(MIN(usable, MOST_THREADS), queue->count) - 1;
    pthread_t threads[MOST_THREADS];
    pthread_mutex_init(&queue->mutex, NULL);
    int started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, serve, queue) == 0)
        started++;
    serve(queue);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_mutex_destroy(&queue->mutex);
    return queue->status == OK ? OK : FAIL(queue->status, "%s", queue->message);
}

Status binaries_get(const Program *programs, int count, int architecture, Binary *binaries)
{
    memset(binaries, 0, count * sizeof *binaries);
    return work_through(&(Queue){
        .programs = programs, .count = count, .architecture = architecture, .binaries = binaries});
}

static int compare_programs(const void *first, const void *second)
{
    const Program *a = first;
    const Program *b = second;
    const int order = strcmp(a->text, b->text);
    return order || !a->generated ? order : strcmp(a->generated, b->generated);
}

Status binaries_cache(const Program *programs, int count, int architecture, CacheTally *tally)
{
    Program *distinct = malloc((count + 1) * sizeof *distinct);
    if (!distinct)
        return FAIL(FAILED, "out of host memory for %d kernels", count);
    memcpy(distinct, programs, count * sizeof *distinct);
    qsort(distinct, count, sizeof *distinct, compare_programs);
    Queue queue = {.programs = distinct, .architecture = architecture};
    for (int i = 0; i < count; i++)
        if (i == 0 || compare_programs(&distinct[i], &distinct[queue.count - 1]) != 0)
            distinct[queue.count++] = distinct[i];
    const Status status = work_through(&queue);
    *tally = queue.tally;
    free(distinct);
    return status;
}
