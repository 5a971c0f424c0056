#include "run/case/numbers.h"
#include "tools/cli/cli.h"

#include <limits.h>
#include <string.h>

static Status read_option(const Option *option, const char *text)
{
    int64_t whole = 0;
    if (option->text)
        *option->text = text;
    if (option->whole && (!whole_parse(text, &whole) || whole < option->least || whole > INT_MAX))
        return FAIL(BAD_INPUT, "%s must be a whole number from %d up, not \"%s\"", option->name,
                    option->least, text);
    if (option->whole)
        *option->whole = (int)whole;
    if (option->number &&
        (!quotient_parse(text, option->number) || *option->number < option->least))
        return FAIL(BAD_INPUT, "%s must be a number from %d up, not \"%s\"", option->name,
                    option->least, text);
    return OK;
}

static const Option *find_option(const char *word, const Option *options, int count)
{
    const size_t length = strcspn(word, "=");
    for (int i = 0; i < count; i++) {
        if (strlen(options[i].name) == length && strncmp(word, options[i].name, length) == 0)
            return &options[i];
    }
    return NULL;
}

Status take_options(Arguments *arguments, const Option *options, int count)
{
    int kept = 0;
    for (int i = 0; i < arguments->count; i++) {
        char *word = arguments->words[i];
        if (word[0] != '-') {
            arguments->words[kept++] = word;
            continue;
        }
        const Option *option = find_option(word, options, count);
        const char *equals = strchr(word, '=');
        if (!option)
            return FAIL(BAD_INPUT, "unknown option %s; see whorl --help", word);
        if (option->flag && equals)
            return FAIL(BAD_INPUT, "%s takes no value", option->name);
        if (option->flag)
            *option->flag = true;
        else if (equals || i + 1 < arguments->count)
            TRY(read_option(option, equals ? equals + 1 : arguments->words[++i]));
        else
            return FAIL(BAD_INPUT, "%s needs a value", option->name);
    }
    arguments->count = kept;
    return OK;
}

Status take_case(Arguments arguments, const char **path, Overrides *overrides)
{
    if (arguments.count == 0)
        return FAIL(BAD_INPUT, "no case file given; see whorl --help");
    *path = arguments.words[0];
    *overrides = (Overrides){arguments.words + 1, arguments.count - 1};
    return OK;
}
