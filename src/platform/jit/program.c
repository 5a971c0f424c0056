#include "platform/jit/program.h"

#include "platform/base/random.h"

#include <assert.h>
#include <stdio.h>

Program program_of(const Sources *sources, const char *folder, const char *name)
{
    Program program = {.sources = sources, .name = name};
    snprintf(program.text, sizeof program.text, "#include \"%s/%s.cu\"\n", folder, name);
    return program;
}

uint64_t program_key(const Program *program)
{
    return hash_text(hash_text(0, program->generated ? program->generated : ""), program->text);
}

void program_define_list(Program *program, const char *macro, const int *values, int count)
{
    const Program before = *program;
    char *end = program->text + sprintf(program->text, "#define %s ", macro);
    for (int i = 0; i < count; i++)
        end += sprintf(end, i == 0 ? "%d" : ",%d", values[i]);
    const int room = (int)(program->text + sizeof program->text - end);
    const int length = snprintf(end, room, "\n%s", before.text);
    assert(length < room);
    (void)length;
}

void program_define(Program *program, const char *macro, int value)
{
    program_define_list(program, macro, &value, 1);
}
