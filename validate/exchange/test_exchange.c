#include "support/harness.h"

#include <stdlib.h>

#include "platform/base/random.h"
#include "platform/exchange/exchange.h"

enum { PER_PEER = 3, MOST_BYTES = 20000, MOST_RANKS = 8, ROUNDS = 4 };

static uint64_t key_of(int round, int from, int to, int number)
{
    return random_key(random_key(random_key(round, from), to), number);
}

/* A third of the buffers are empty, and the two directions of a transfer differ. */
static size_t size_of(uint64_t key)
{
    return key % 3 == 0 ? 0 : key % MOST_BYTES;
}

static unsigned char byte_of(uint64_t key, size_t place)
{
    return (unsigned char)random_key(key, (int64_t)place);
}

/* Returns the bytes that it sent. */
static size_t check_round(Exchange *exchange, int round)
{
    static unsigned char host[MOST_BYTES];
    const int rank = rank_of(MPI_COMM_WORLD);
    Pool pool = {.device = &test_device};
    Transfer transfers[PER_PEER * MOST_RANKS];
    uint64_t expected[PER_PEER * MOST_RANKS];
    int count = 0;
    size_t sent = 0;
    for (int number = 0; number < PER_PEER; number++)
        for (int peer = 0; peer < MIN(rank_count(MPI_COMM_WORLD), MOST_RANKS); peer++) {
            if (peer == rank)
                continue;
            const uint64_t key = key_of(round, rank, peer, number);
            void *send = pool_take(&pool, MOST_BYTES);
            for (size_t i = 0; i < MOST_BYTES; i++)
                host[i] = byte_of(key, i);
            assert_ok(device_copy_now(&test_device, send, host, MOST_BYTES));
            expected[count] = key_of(round, peer, rank, number);
            transfers[count] = (Transfer){peer, send, size_of(key), pool_take(&pool, MOST_BYTES),
                                          size_of(expected[count])};
            sent += transfers[count++].send_bytes;
        }
    assert_ok(exchange_run(exchange, transfers, count));
    for (int t = 0; t < count; t++) {
        assert_ok(device_copy_now(&test_device, host, transfers[t].receive, MOST_BYTES));
        for (size_t i = 0; i < MOST_BYTES; i++)
            assert_int_equal(host[i], i < transfers[t].receive_bytes ? byte_of(expected[t], i) : 0);
    }
    pool_release(&pool);
    return sent;
}

static void check_and_destroy(Exchange *exchange)
{
    size_t sent = 0;
    for (int round = 0; round < ROUNDS; round++)
        sent += check_round(exchange, round);
    assert_int_equal(exchange_bytes_sent(exchange), sent);
    exchange_destroy(exchange);
}

/* The first cap overfills the windows. The second is past what MPI sends without a handshake. */
static void check_caps(ExchangeKind kind)
{
    const size_t caps[] = {501, 9000};
    for (int i = 0; i < COUNT_OF(caps); i++) {
        Exchange *exchange = NULL;
        assert_ok(exchange_create_exactly(MPI_COMM_WORLD, &test_device, kind, caps[i], &exchange));
        assert_int_equal(exchange_kind(exchange), kind);
        check_and_destroy(exchange);
    }
}

static void staged_messages_arrive_under_a_low_cap(void **state)
{
    (void)state;
    check_caps(EXCHANGE_STAGED);
}

static void direct_messages_arrive_under_a_low_cap(void **state)
{
    (void)state;
    if (test_device.kind == GPU && mpi_cuda_awareness() != AWARE)
        skip();
    check_caps(EXCHANGE_DIRECT);
}

static void the_automatic_kind_works_here(void **state)
{
    (void)state;
    Exchange *exchange = NULL;
    assert_ok(exchange_create(MPI_COMM_WORLD, &test_device, EXCHANGE_AUTO, &exchange));
    check_and_destroy(exchange);
}

static void only_a_sure_mpi_gets_device_pointers_unasked(void **state)
{
    (void)state;
    const ExchangeKind cases[][3] = {
        /* asked for: auto, direct, staged */
        [PERHAPS_AWARE] = {EXCHANGE_STAGED, EXCHANGE_DIRECT, EXCHANGE_STAGED},
        [AWARE] = {EXCHANGE_DIRECT, EXCHANGE_DIRECT, EXCHANGE_STAGED},
    };
    ExchangeKind chosen = EXCHANGE_AUTO;
    for (CudaAwareness awareness = PERHAPS_AWARE; awareness <= AWARE; awareness++)
        for (ExchangeKind asked = EXCHANGE_AUTO; asked <= EXCHANGE_STAGED; asked++) {
            assert_ok(choose_exchange(asked, awareness, &chosen));
            assert_int_equal(chosen, cases[awareness][asked]);
        }
    assert_ok(choose_exchange(EXCHANGE_AUTO, UNAWARE, &chosen));
    assert_int_equal(chosen, EXCHANGE_STAGED);
    assert_fails(choose_exchange(EXCHANGE_DIRECT, UNAWARE, &chosen), BAD_INPUT, "CUDA-aware");
}

static void the_user_may_vouch_for_mpi(void **state)
{
    (void)state;
    unsetenv(AWARENESS_VARIABLE);
    const CudaAwareness own_word = mpi_cuda_awareness();
    setenv(AWARENESS_VARIABLE, "1", 1);
    assert_int_equal(mpi_cuda_awareness(), AWARE);
    setenv(AWARENESS_VARIABLE, "0", 1);
    assert_int_equal(mpi_cuda_awareness(), own_word);
    ExchangeKind chosen = EXCHANGE_AUTO;
    assert_fails(choose_exchange(EXCHANGE_DIRECT, UNAWARE, &chosen), BAD_INPUT,
                 "WHORL_CUDA_AWARE_MPI=1");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staged_messages_arrive_under_a_low_cap),
        cmocka_unit_test(direct_messages_arrive_under_a_low_cap),
        cmocka_unit_test(the_automatic_kind_works_here),
        cmocka_unit_test(only_a_sure_mpi_gets_device_pointers_unasked),
        cmocka_unit_test(the_user_may_vouch_for_mpi),
    };
    return RUN_TESTS(argc, argv, tests);
}
