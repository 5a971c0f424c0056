#include "language/compiler/system.h"

#include "language/expression/routine.h"
#include "platform/base/random.h"

uint64_t system_fingerprint(const System *system)
{
    uint64_t key = 0;
    for (const Trip *trip = system->trips; trip < system->trips + system->trip_count; trip++) {
        key = scramble(key + trip->links_fingerprint + trip->has_plain_inputs);
        for (int i = 0; i < trip->group_count; i++)
            key = scramble(key + trip->groups[i].fingerprint);
    }
    for (int i = 0; i < system->equation_count; i++)
        key = scramble(key + system->equations[i].fingerprint);
    return key;
}

void system_set_time(System *system, double time)
{
    SystemTables *tables = &system->tables;
    routine_at(&tables->code, system->clock, (double[]){0, 0, 0, time}, tables->code.constants);
    for (Summand *summand = tables->summands; summand < tables->summands + system->summand_count;
         summand++)
        if (summand->constant > 0)
            summand->factor = tables->code.constants[summand->constant - 1];
}
