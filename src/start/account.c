#include "start/account.h"

#include "base/files.h"

#include <stdio.h>
#include <string.h>

void list_name(NameList *list, const char *name)
{
    const size_t used = strlen(list->text);
    const size_t room = sizeof list->text - used;
    if ((size_t)snprintf(list->text + used, room, "%s%s", used ? ", " : "", name) >= room)
        memcpy(list->text + sizeof list->text - sizeof "...", "...", sizeof "...");
}

NameList list_fields(const Physics *physics, unsigned fields)
{
    NameList list = {0};
    for (int field = 0; field < field_count(physics); field++)
        if (fields & 1U << field)
            list_name(&list, field_name(physics, field));
    return list;
}

static const char *or_none(const NameList *list)
{
    return list && *list->text ? list->text : "none";
}

void say_fields(const Start *start, unsigned given, const NameList *ignored)
{
    const Physics *physics = &start->settings->flow.physics;
    const NameList read = list_fields(physics, given);
    const NameList zeroed = list_fields(physics, ~given);
    log_line(start->log, "fields read: %s; starting at zero: %s; ignored: %s", or_none(&read),
             or_none(&zeroed), or_none(ignored));
}

void say_removed(const Start *start, const char *what, const char *key, const Removed *removed)
{
    log_line(start->log,
             "removed from the %s: %.3g%% of its energy in modes that are not retained, and "
             "%.3g%% as divergence%s",
             what, 100 * removed->unresolved, 100 * removed->divergent,
             start->settings->flow.grid.has_walls ? " or to meet the wall conditions" : "");
    report_number(start->report, file_path("%s_unresolved", key).text, removed->unresolved);
    report_number(start->report, file_path("%s_divergent", key).text, removed->divergent);
}

void say_removed_from_start(const Start *start, const Removed removed[2])
{
    say_removed(start, "velocity field", "velocity", &removed[0]);
    if (start->settings->flow.physics.magnetic.present)
        say_removed(start, "magnetic field", "magnetic", &removed[1]);
}
