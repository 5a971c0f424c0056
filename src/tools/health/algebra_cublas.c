#include "platform/base/symbols.h"
#include "tools/health/algebra.h"

#include <cublas_v2.h>
#include <stdio.h>

static struct {
    __typeof__(cublasCreate_v2) *create;
    __typeof__(cublasDestroy_v2) *destroy;
    __typeof__(cublasSetStream_v2) *set_stream;
    __typeof__(cublasGetVersion_v2) *version;
    __typeof__(cublasGetStatusString) *describe;
    __typeof__(cublasSgemm_v2) *sgemm;
    __typeof__(cublasDgemm_v2) *dgemm;
    __typeof__(cublasDgetrfBatched) *getrf;
    __typeof__(cublasDgetrsBatched) *getrs;
} cublas;

static const Symbol SYMBOLS[] = {
    {"cublasCreate_v2", &cublas.create},         {"cublasDestroy_v2", &cublas.destroy},
    {"cublasSetStream_v2", &cublas.set_stream},  {"cublasGetVersion_v2", &cublas.version},
    {"cublasGetStatusString", &cublas.describe}, {"cublasSgemm_v2", &cublas.sgemm},
    {"cublasDgemm_v2", &cublas.dgemm},           {"cublasDgetrfBatched", &cublas.getrf},
    {"cublasDgetrsBatched", &cublas.getrs},
};

static Status checked(const char *call, cublasStatus_t error)
{
    return error == CUBLAS_STATUS_SUCCESS ? OK
                                          : FAIL(FAILED, "%s: %s", call, cublas.describe(error));
}

static Status multiply(const Algebra *algebra, Precision precision, const Product *product)
{
    const int m = (int)product->c.rows;
    const int n = (int)product->c.columns;
    const int k = (int)product->a.columns;
    const void *a = product->a.values;
    const void *b = product->b.values;
    void *c = product->c.values;
    if (precision == DOUBLE)
        return checked("cublasDgemm",
                       cublas.dgemm(algebra->handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k,
                                    &(double){1}, a, m, b, k, &(double){0}, c, m));
    return checked("cublasSgemm", cublas.sgemm(algebra->handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k,
                                               &(float){1}, a, m, b, k, &(float){0}, c, m));
}

static Status factor(const Algebra *algebra, const Systems *systems)
{
    const int n = systems->order;
    return checked("cublasDgetrfBatched",
                   cublas.getrf(algebra->handle, n, systems->each_matrix, n, systems->pivots,
                                systems->singular, systems->count));
}

static Status solve(const Algebra *algebra, const Systems *systems)
{
    const int n = systems->order;
    int info = 0; /* on the host, unlike getrf's */
    TRY(checked("cublasDgetrsBatched",
                cublas.getrs(algebra->handle, CUBLAS_OP_N, n, 1,
                             (const double *const *)systems->each_matrix, n, systems->pivots,
                             systems->each_vector, n, &info, systems->count)));
    return info == 0 ? OK : FAIL(FAILED, "cublasDgetrsBatched refuses its argument %d", -info);
}

static void close_cublas(Algebra *algebra)
{
    cublas.destroy(algebra->handle);
}

Status algebra_of_cublas(const Device *gpu, Algebra *algebra)
{
    char library[32];
    snprintf(library, sizeof library, "libcublas.so.%d", CUBLAS_VER_MAJOR);
    TRY(symbols_load(library, SYMBOLS, COUNT_OF(SYMBOLS)));
    cublasHandle_t handle = NULL;
    TRY(checked("cublasCreate", cublas.create(&handle)));
    const Status status = checked("cublasSetStream", cublas.set_stream(handle, gpu->stream));
    if (status != OK) {
        cublas.destroy(handle);
        return status;
    }
    *algebra = (Algebra){multiply, factor, solve, close_cublas, .device = gpu, .handle = handle};
    cublas.version(handle, &algebra->version);
    return OK;
}
