#include "run/launch/stop.h"

#include "platform/base/clock.h"
#include "run/case/case.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* To be out before the limit, with the time to close files and to leave MPI. */
static const double SPARE_SHARE = 0.02;
static const double MOST_SPARE_SECONDS = 60;

static volatile sig_atomic_t signalled, answers_interrupt;
static double launched;

static void note_signal(int number)
{
    signalled = number;
}

static void note_interrupt(int number)
{
    static const char ANSWER[] = "\nstopping with a checkpoint; Ctrl-C again ends at once\n";
    signalled = number;
    signal(SIGPIPE, SIG_IGN); /* the same key has ended any `tee` that reads the output */
    if (answers_interrupt && write(STDERR_FILENO, ANSWER, sizeof ANSWER - 1) < 0)
        answers_interrupt = false;
}

void stop_listen(void)
{
    launched = clock_seconds();
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGUSR1, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a file past its size limit then fails as on a full disk */
}

void stop_on_interrupt(bool answers)
{
    answers_interrupt = answers;
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART | SA_RESETHAND};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    /* SIGTERM often comes twice, from the batch system and from the launcher. */
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGTERM, &action, NULL);
}

void stop_guard_exit(void)
{
    signal(SIGTERM, SIG_IGN);
}

int stop_signal(void)
{
    return signalled;
}

/* squeue prints [[days-]hours:]minutes:seconds, or a word such as UNLIMITED. */
static double parse_time_left(const char *text)
{
    double seconds = 0;
    for (char *end = NULL;; text = end + 1) {
        seconds += (double)strtol(text, &end, 10);
        if (end == text)
            return HUGE_VAL;
        if (*end != '-' && *end != ':')
            return seconds;
        seconds *= *end == '-' ? 24 : 60;
    }
}

static bool is_digits(const char *text)
{
    return text && *text && text[strspn(text, "0123456789")] == '\0';
}

static double job_seconds_left(void)
{
    const char *end = getenv("SLURM_JOB_END_TIME"); /* from Slurm 23.02 on */
    if (is_digits(end) && strtod(end, NULL) > 0)
        return strtod(end, NULL) - (double)time(NULL);
    if (!is_digits(getenv("SLURM_JOB_ID")))
        return HUGE_VAL;
    /* The job ID of an array's last task would list its siblings too. */
    const char *command =
        is_digits(getenv("SLURM_ARRAY_TASK_ID"))
            ? "squeue -h -j \"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\" -o %L 2>/dev/null"
            : "squeue -h -j \"$SLURM_JOB_ID\" -o %L 2>/dev/null";
    FILE *squeue = popen(command, "r");
    if (!squeue)
        return HUGE_VAL;
    char line[64];
    const double left = fgets(line, sizeof line, squeue) ? parse_time_left(line) : HUGE_VAL;
    pclose(squeue);
    return left;
}

double stop_deadline(double wall_limit)
{
    if (wall_limit == NEVER)
        return HUGE_VAL;
    if (wall_limit == JOB_LIMIT)
        wall_limit = clock_seconds() - launched + job_seconds_left();
    return launched + wall_limit - MIN(SPARE_SHARE * wall_limit, MOST_SPARE_SECONDS);
}
