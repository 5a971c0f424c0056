/* The distributed transform and back, held to the bounds of `problem: roundtrip`. */
#include "platform/base/ranks.h"
#include "run/roundtrip/timing.h"
#include "run/roundtrip/verify.h"
#include "tools/health/checks.h"

/* The finding takes the figures of the check that came nearest to its bound. */
static void judge(const Verifier *verifier, Finding *finding)
{
    if (verifier_verdict(verifier) != OK)
        finding_fault(finding, "%s", failure_message());
    const Check *worst = verifier->checks;
    for (const Check *c = worst; c < verifier->checks + verifier->check_count; c++)
        if (isnan(c->error) || c->error / c->tolerance > worst->error / worst->tolerance)
            worst = c;
    finding_judge(finding, worst->error, worst->tolerance);
}

static Status travel(Checker *checker, const Layout *layout, Transform *transform, Finding *finding)
{
    const Run *run = &checker->run;
    Verifier verifier = {.comm = run->comm, .device = run->device, .settings = run->settings};
    void *field = pool_take(&checker->pool, layout->field_bytes);
    void *spectrum =
        rank_count(run->comm) == 1 ? field : pool_take(&checker->pool, layout->spectrum_bytes);
    TRY(agree(run->comm, verifier_prepare(&verifier, &checker->pool)));

    TRY(verifier_fill(&verifier, field));
    TRY(transform_forward(transform, field, spectrum));
    TRY(verifier_check_spectrum(&verifier, spectrum));
    TRY(transform_inverse(transform, spectrum, field));
    TRY(verifier_check_field(&verifier, field));
    judge(&verifier, finding);

    TripTimes times;
    TRY(time_transform(run, transform, field, spectrum, &times));
    finding->figures[SECONDS] = times.forward + times.inverse;
    return OK;
}

Status check_roundtrip(Checker *checker, const Task *task, Finding *finding)
{
    (void)task;
    const Run *run = &checker->run;
    const TransformShape shape = roundtrip_shape(run->settings);
    const Layout layout = transform_layout(&shape, rank_count(run->comm), rank_of(run->comm));
    Transform *transform = NULL;
    TRY(transform_create(run->comm, run->device, checker->exchange, &shape, &transform));
    const Status status = travel(checker, &layout, transform, finding);
    transform_destroy(transform);
    return status;
}
