#pragma once

enum { INVALID_USAGE = 5, REMOTE_ERROR = 6, IN_PROGRESS = 7 };

typedef struct {
    int start_result, state; /* what it answers */
    int destroyed, aborted;  /* how often that was asked of it */
} FakeNccl;

extern FakeNccl fake_nccl;
