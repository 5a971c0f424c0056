#include "io/formats/report.h"

#include "io/formats/view.h"
#include "platform/base/digits.h"
#include "platform/base/files.h"
#include "platform/base/gpu_choice.h"
#include "platform/base/ranks.h"

#include <fftw3.h>
#include <hdf5.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <yaml.h>

#ifdef WHORL_HAS_CUDA
#include <cuda_runtime_api.h>
#include <cufft.h>
#endif

enum { ROOT = 1 }; /* a YAML document's first node */

struct Report {
    MPI_Comm comm;
    const Device *device;
    yaml_document_t document;
    int timers, list, current; /* nodes */
    const char *list_name;
    char warning[MESSAGE_SIZE];
};

typedef struct {
    char host[256], gpu[256], uuid[48];
    int visible; /* GPUs */
} Placement;

static int scalar(Report *report, const char *text, yaml_scalar_style_t style)
{
    return yaml_document_add_scalar(&report->document, NULL, (yaml_char_t *)text, -1, style);
}

static int mapping(Report *report, yaml_mapping_style_t style)
{
    return yaml_document_add_mapping(&report->document, NULL, style);
}

/* A node is 0 if libyaml refused it, as it does text that is not UTF-8. */
static int put(Report *report, int parent, const char *key, int node)
{
    const int name = scalar(report, key, YAML_PLAIN_SCALAR_STYLE);
    if (parent && name && node)
        yaml_document_append_mapping_pair(&report->document, parent, name, node);
    return node;
}

static int put_list(Report *report, const char *key)
{
    return put(report, ROOT, key,
               yaml_document_add_sequence(&report->document, NULL, YAML_BLOCK_SEQUENCE_STYLE));
}

static int put_item(Report *report, int list)
{
    const int item = mapping(report, YAML_FLOW_MAPPING_STYLE);
    if (list && item)
        yaml_document_append_sequence_item(&report->document, list, item);
    return item;
}

/* Quotes keep text such as a host named "no" or "1e3" from being read as something else. */
static void put_text(Report *report, int parent, const char *key, const char *text)
{
    put(report, parent, key, scalar(report, text, YAML_DOUBLE_QUOTED_SCALAR_STYLE));
}

static void put_integer(Report *report, int parent, const char *key, int64_t value)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    put(report, parent, key, scalar(report, text, YAML_PLAIN_SCALAR_STYLE));
}

/* YAML 1.1 reads 1e-13 as text: a number needs its point. */
static void put_number(Report *report, int parent, const char *key, double value, int digits)
{
    char text[32];
    if (isfinite(value))
        snprintf(text, sizeof text, "%#.*g", digits, value);
    else
        snprintf(text, sizeof text, "%s.%s", value < 0 ? "-" : "", isnan(value) ? "nan" : "inf");
    put(report, parent, key, scalar(report, text, YAML_PLAIN_SCALAR_STYLE));
}

static void put_spread(Report *report, int parent, const char *key, double value)
{
    double least = 0;
    double sum = 0;
    double most = 0;
    MPI_Reduce(&value, &least, 1, MPI_DOUBLE, MPI_MIN, 0, report->comm);
    MPI_Reduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, report->comm);
    MPI_Reduce(&value, &most, 1, MPI_DOUBLE, MPI_MAX, 0, report->comm);
    const int spread = put(report, parent, key, mapping(report, YAML_FLOW_MAPPING_STYLE));
    put_number(report, spread, "min", least, 6);
    put_number(report, spread, "mean", sum / rank_count(report->comm), 6);
    put_number(report, spread, "max", most, 6);
}

static void put_versions(Report *report)
{
    const int versions = put(report, ROOT, "versions", mapping(report, YAML_BLOCK_MAPPING_STYLE));
    put_text(report, versions, "whorl", WHORL_VERSION);
    put_text(report, versions, "compiler", __VERSION__);
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(text, &length);
    text[strcspn(text, ",\n")] = '\0';
    put_text(report, versions, "mpi", text);
    snprintf(text, sizeof text, "%d.%d.%d", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
    put_text(report, versions, "hdf5", text);
    put_text(report, versions, "fftw", fftw_version);
#ifdef WHORL_HAS_CUDA
    int version = 0;
    put_integer(report, versions, "cuda", CUDART_VERSION);
    if (report->device->kind == GPU && cudaDriverGetVersion(&version) == cudaSuccess)
        put_integer(report, versions, "cuda_driver", version);
    if (report->device->kind == GPU && cufftGetVersion(&version) == CUFFT_SUCCESS)
        put_integer(report, versions, "cufft", version);
#endif
}

static void put_placements(Report *report, const Placement *all, int ranks)
{
    const int list = put_list(report, "placement");
    for (int rank = 0; rank < ranks; rank++) {
        const int entry = put_item(report, list);
        put_integer(report, entry, "rank", rank);
        put_text(report, entry, "host", all[rank].host);
        if (report->device->kind == GPU) {
            put_text(report, entry, "gpu", all[rank].gpu);
            put_text(report, entry, "uuid", all[rank].uuid);
        }
    }
}

/* A sweep's run cannot see the ranks of the others, which may be using the other GPUs. */
static void find_waste(Report *report, const Placement *all, int ranks)
{
    const bool alone = ranks == rank_count(MPI_COMM_WORLD);
    for (int rank = 0; rank < ranks && !report->warning[0]; rank++) {
        int on_gpu = 0;
        int on_host = 0;
        for (int other = 0; other < ranks; other++) {
            on_gpu += strcmp(all[other].uuid, all[rank].uuid) == 0;
            on_host += strcmp(all[other].host, all[rank].host) == 0;
        }
        if (on_gpu > 1)
            snprintf(report->warning, sizeof report->warning,
                     "warning: %d ranks share one GPU on %s; one rank per GPU is faster", on_gpu,
                     all[rank].host);
        else if (alone && on_host < all[rank].visible)
            snprintf(report->warning, sizeof report->warning,
                     "warning: %d of the %d GPUs on %s sit idle; launch one rank per GPU",
                     all[rank].visible - on_host, all[rank].visible, all[rank].host);
    }
}

static Placement own_placement(const Device *device)
{
    Placement placement = {0};
    gethostname(placement.host, sizeof placement.host - 1);
    memcpy(placement.gpu, device->name, sizeof placement.gpu);
    memcpy(placement.uuid, device->uuid, sizeof placement.uuid);
    if (device->kind == GPU)
        gpu_count(&placement.visible);
    return placement;
}

Status report_create(MPI_Comm comm, const Device *device, Report **created)
{
    const int ranks = rank_count(comm);
    Report *report = *created = calloc(1, sizeof *report);
    Placement *all = calloc(ranks, sizeof *all);
    if (!report || !all || !yaml_document_initialize(&report->document, NULL, NULL, NULL, 1, 1)) {
        free(all);
        return FAIL(FAILED, "out of host memory for the report");
    }
    report->comm = comm;
    report->device = device;
    report->current = mapping(report, YAML_BLOCK_MAPPING_STYLE);
    report->timers = mapping(report, YAML_BLOCK_MAPPING_STYLE);
    report_text(report, "device", device->kind == GPU ? "gpu" : "cpu");
    put_integer(report, ROOT, "ranks", ranks);
    put_versions(report);

    const Placement mine = own_placement(device);
    MPI_Gather(&mine, sizeof mine, MPI_BYTE, all, sizeof mine, MPI_BYTE, 0, comm);
    if (rank_of(comm) == 0)
        put_placements(report, all, ranks);
    if (rank_of(comm) == 0 && device->kind == GPU)
        find_waste(report, all, ranks);
    if (device->warning[0])
        snprintf(report->warning, sizeof report->warning, "warning: %s", device->warning);
    if (report->warning[0])
        put_text(report, ROOT, "warning", report->warning + strlen("warning: "));
    free(all);
    return OK;
}

void report_destroy(Report *report)
{
    if (report)
        yaml_document_delete(&report->document);
    free(report);
}

const char *report_warning(const Report *report)
{
    return report->warning[0] ? report->warning : NULL;
}

void report_text(Report *report, const char *key, const char *text)
{
    put(report, report->current, key, scalar(report, text, YAML_ANY_SCALAR_STYLE));
}

void report_integer(Report *report, const char *key, int64_t value)
{
    put_integer(report, report->current, key, value);
}

void report_number(Report *report, const char *key, double value)
{
    put_number(report, report->current, key, value, exact_digits(value));
}

void report_quoted(Report *report, const char *key, const char *text)
{
    put_text(report, report->current, key, text);
}

void report_item(Report *report, const char *list)
{
    report->current = ROOT;
    if (!list)
        return;
    if (!report->list_name || strcmp(list, report->list_name) != 0)
        report->list = put_list(report, list);
    report->list_name = list;
    report->current = put_item(report, report->list);
}

void report_timer(Report *report, const char *key, double seconds)
{
    put_spread(report, report->timers, key, seconds);
}

static Status save_document(yaml_document_t *document, const char *path)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    if (!stream)
        return cannot_write(path);
    yaml_emitter_t emitter;
    bool emitted = yaml_emitter_initialize(&emitter);
    if (emitted) {
        yaml_emitter_set_output_file(&emitter, stream);
        yaml_emitter_set_unicode(&emitter, 1);
        yaml_emitter_set_width(&emitter, -1);
        emitted = yaml_emitter_dump(&emitter, document) && yaml_emitter_flush(&emitter);
        yaml_emitter_delete(&emitter);
    }
    const Status status =
        fclose(stream) == 0 && emitted ? view_save(path, text, (Log){0}) : cannot_write(path);
    free(text);
    return status;
}

const char *status_word(Status outcome)
{
    return outcome == OK ? "finished" : (outcome == STOPPED ? "stopped" : "failed");
}

Status report_save(Report *report, Status outcome, const char *path)
{
    put(report, ROOT, "timers", report->timers);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    const int memory =
        put(report, ROOT, "peak_memory_gib", mapping(report, YAML_BLOCK_MAPPING_STYLE));
    put_spread(report, memory, "device", (double)report->device->peak / GIB);
    put_spread(report, memory, "host", (double)usage.ru_maxrss * 1024 / GIB);

    report_text(report, "status", status_word(outcome));
    if (outcome != OK)
        put_text(report, ROOT, "message", failure_message());
    const bool mine = rank_of(report->comm) == 0;
    return agree(report->comm, mine ? save_document(&report->document, path) : OK);
}
