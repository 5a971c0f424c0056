#include "run/case/keys.h"
#include "tools/cli/cli.h"

Status command_keys(Arguments arguments)
{
    if (arguments.count > 0)
        return FAIL(BAD_INPUT, "keys takes no arguments, but got %s", arguments.words[0]);
    keys_print_help(stdout);
    return OK;
}
