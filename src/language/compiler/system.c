#include "language/compiler/system.h"

#include "language/expression/routine.h"

void system_set_time(System *system, double time)
{
    SystemTables *tables = &system->tables;
    routine_at(&tables->code, system->clock, (double[]){0, 0, 0, time}, tables->code.constants);
    for (Summand *summand = tables->summands; summand < tables->summands + system->summand_count;
         summand++)
        if (summand->constant > 0)
            summand->factor = tables->code.constants[summand->constant - 1];
}
