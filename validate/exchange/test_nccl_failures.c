/* NCCL's transfers and failures, on a stand-in for it. */
#include "fake_nccl.h"
#include "platform/exchange/exchange.h"
#include "platform/exchange/nccl.h"
#include "support/harness.h"

#include <stdio.h>

static Nccl *started(double patience)
{
    fake_nccl = (FakeNccl){0};
    Nccl *nccl = NULL;
    assert_ok(nccl_create(MPI_COMM_WORLD, &test_device, patience, &nccl));
    return nccl;
}

static void transfers_arrive_in_order(void **state)
{
    (void)state;
    fake_nccl = (FakeNccl){0};
    Exchange *exchange = NULL;
    assert_ok(exchange_create_exactly(MPI_COMM_WORLD, &test_device, EXCHANGE_NCCL, 1, &exchange));
    const int rank = rank_of(MPI_COMM_WORLD);
    const int sent[2] = {10 + rank, 20 + rank};
    int received[2] = {0};
    const size_t one_way[2] = {sizeof(int), 0};
    const Transfer transfers[] = {{1 - rank, sent, one_way[rank], received, one_way[1 - rank]},
                                  {1 - rank, sent + 1, sizeof(int), received + 1, sizeof(int)}};
    assert_ok(exchange_run(exchange, transfers, COUNT_OF(transfers)));
    assert_memory_equal(received, ((int[]){10 * rank, 21 - rank}), sizeof received);
    assert_int_equal(exchange_bytes_sent(exchange), sizeof(int) + one_way[rank]);
    exchange_destroy(exchange);
    assert_true(fake_nccl.destroyed == 1 && fake_nccl.aborted == 0);
}

static void a_failed_start_fails_all_ranks(void **state)
{
    (void)state;
    fake_nccl = (FakeNccl){.start_result = rank_of(MPI_COMM_WORLD) == 1 ? INVALID_USAGE : 0};
    Nccl *nccl = NULL;
    assert_fails(nccl_create(MPI_COMM_WORLD, &test_device, 60, &nccl), BAD_INPUT,
                 "NCCL: another error: its detail");
    assert_null(nccl);
}

static void a_start_that_never_ends_is_given_up_on_all_ranks(void **state)
{
    (void)state;
    fake_nccl = (FakeNccl){.start_result = IN_PROGRESS,
                           .state = rank_of(MPI_COMM_WORLD) == 1 ? IN_PROGRESS : 0};
    Nccl *nccl = NULL;
    assert_fails(nccl_create(MPI_COMM_WORLD, &test_device, 0.05, &nccl), FAILED,
                 "NCCL_SOCKET_IFNAME to a network that joins the hosts, or use exchange: staged. "
                 "NCCL: no answer for 0.05 s");
    assert_true(!nccl && fake_nccl.aborted == 1);
}

static void a_dead_or_silent_rank_ends_the_wait(void **state)
{
    (void)state;
    const int states[] = {REMOTE_ERROR, IN_PROGRESS};
    const char *const words[] = {"a remote error", "no answer for 0.05 s"};
    for (int i = 0; i < COUNT_OF(states); i++) {
        Nccl *nccl = started(0.05);
        fake_nccl.state = states[i];
        assert_fails(nccl_run(nccl, NULL, 0), FAILED, words[i]);
        assert_fails(nccl_run(nccl, NULL, 0), FAILED, "failed before");
        nccl_destroy(nccl);
        assert_true(fake_nccl.destroyed == 0 && fake_nccl.aborted == 1);
    }
}

static void a_rank_that_leaves_alone_does_not_wait_for_ever(void **state)
{
    (void)state;
    Nccl *nccl = started(0.05);
    for (int turn = 0; turn < 2; turn++) {
        if (turn == rank_of(MPI_COMM_WORLD))
            nccl_destroy(nccl);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    assert_int_equal(fake_nccl.aborted + fake_nccl.destroyed, 1);
    assert_true(rank_of(MPI_COMM_WORLD) == 1 || fake_nccl.aborted == 1);
}

/* The CPU plays a GPU that MPI cannot reach. */
static ExchangeKind automatic_kind(int gpu, int start_result)
{
    fake_nccl = (FakeNccl){.start_result = start_result};
    Device device = test_device;
    device.kind = GPU;
    snprintf(device.uuid, sizeof device.uuid, "GPU-%d", gpu);
    if (nccl_suits(MPI_COMM_WORLD, &device) != OK)
        return EXCHANGE_STAGED;
    Exchange *exchange = NULL;
    assert_ok(exchange_create_nccl_or_staged(MPI_COMM_WORLD, &test_device, &exchange));
    const ExchangeKind kind = exchange_kind(exchange);
    exchange_destroy(exchange);
    return kind;
}

static void auto_takes_it_where_it_starts_and_no_gpu_is_shared(void **state)
{
    (void)state;
    const int rank = rank_of(MPI_COMM_WORLD);
    assert_int_equal(automatic_kind(rank, 0), EXCHANGE_NCCL);
    assert_int_equal(automatic_kind(rank, IN_PROGRESS), EXCHANGE_NCCL);
    assert_int_equal(automatic_kind(0, 0), EXCHANGE_STAGED);
    assert_int_equal(automatic_kind(rank, REMOTE_ERROR), EXCHANGE_STAGED);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transfers_arrive_in_order),
        cmocka_unit_test(a_failed_start_fails_all_ranks),
        cmocka_unit_test(a_start_that_never_ends_is_given_up_on_all_ranks),
        cmocka_unit_test(a_dead_or_silent_rank_ends_the_wait),
        cmocka_unit_test(auto_takes_it_where_it_starts_and_no_gpu_is_shared),
        cmocka_unit_test(a_rank_that_leaves_alone_does_not_wait_for_ever),
    };
    return RUN_TESTS(argc, argv, tests);
}
