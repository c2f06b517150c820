#include "ompi/tools/commpath/compare.h"

#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/findings.h"
#include "opal/mca/common/commpath/findings/links.h"
#include "opal/mca/common/commpath/model/merge.h"
#include "opal/mca/common/commpath/model/rails.h"
#include "opal/mca/common/commpath/model/words.h"

#define LARGE_SHIFT 0.15 /* of all the bytes */
#define LARGE_RATIO 1.4  /* between two measured speeds */

static const commpath_field_t fields[] = {
    COMMPATH_FIELD(commpath_difference_t, what, COMMPATH_STRING),
    COMMPATH_FIELD(commpath_difference_t, old, COMMPATH_STRING),
    COMMPATH_FIELD(commpath_difference_t, new, COMMPATH_STRING),
};
const commpath_type_t commpath_difference_type = COMMPATH_TYPE(commpath_difference_t, fields);

/* Hosts are only shown, never compared. */
typedef struct {
    const char *text;
    commpath_set_t hosts;
} value_t;

typedef COMMPATH_LIST(value_t) values_t;

enum { EXACT, WHERE_BOTH_HAVE_IT, SHARE, SPEED };

/* One property, in the old run and the new. */
typedef struct {
    const char *what;
    int kind;
    values_t values[2];
    double amounts[2];
} fact_t;

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *reports[2];
    int side;
    commpath_index_t index;
    COMMPATH_LIST(fact_t) facts;
    fact_t spare;
} comparison_t;

static fact_t *fact_for(comparison_t *c, int kind, const char *what)
{
    fact_t *fact = COMMPATH_ITEM_FOR(c->pool, &c->index, what, strlen(what), c->facts);

    fact = NULL == fact ? &c->spare : fact;
    fact->what = what;
    fact->kind = kind;
    return fact;
}

static void note(comparison_t *c, int kind, const char *what, const char *text,
                 commpath_set_t hosts)
{
    values_t *values = &fact_for(c, kind, what)->values[c->side];
    value_t *found = NULL;

    COMMPATH_EACH (value, *values) {
        found = commpath_same(value->text, text) ? value : found;
    }
    if (NULL == found && NULL != text && '\0' != *text) {
        found = COMMPATH_PUSH(c->pool, *values);
    }
    if (NULL != found) {
        found->text = text;
        commpath_set_append(c->pool, &found->hosts, hosts);
    }
}

static void note_profiles(comparison_t *c, const commpath_report_t *report)
{
    commpath_set_t *hosts = commpath_alloc(c->pool, (size_t) report->profiles.count,
                                           sizeof(commpath_set_t));

    for (int i = 0; NULL != hosts && i < report->groups.count; i++) {
        COMMPATH_ADD(c->pool, hosts[report->groups.items[i].profile], report->groups.items[i].host);
    }
    for (int i = 0; NULL != hosts && i < report->profiles.count; i++) {
        const commpath_profile_t *profile = &report->profiles.items[i];
        note(c, EXACT, "Open MPI", profile->version, hosts[i]);
        note(c, EXACT, "pml", profile->pml, hosts[i]);
        note(c, EXACT, "mtl", profile->mtl, hosts[i]);
        COMMPATH_EACH (setting, profile->settings) {
            /* A file's line for a framework that the PML never opens is out of a report's sight. */
            bool may_be_unseen = COMMPATH_FROM_FILE == setting->source
                                 && !commpath_same(c->reports[0]->profiles.items[0].pml,
                                                   c->reports[1]->profiles.items[0].pml);
            note(c, may_be_unseen ? WHERE_BOTH_HAVE_IT : EXACT,
                 commpath_phrase(c->pool, "setting %s", commpath_or(setting->name, "?")),
                 setting->value, hosts[i]);
        }
    }
}

static void note_link(comparison_t *c, const commpath_report_t *report, const commpath_link_t *link,
                      int64_t all_bytes)
{
    commpath_pool_t *pool = c->pool;
    const commpath_lane_t *lane = link->lane;
    const char *scope = COMMPATH_REMOTE == link->scope ? "between hosts" : "within a host";
    const char *name = commpath_lane_words(pool, lane);

    note(c, WHERE_BOTH_HAVE_IT, commpath_phrase(pool, "paths %s", scope), name, link->from);
    note(c, WHERE_BOTH_HAVE_IT, commpath_phrase(pool, "egress of %s %s", name, scope),
         commpath_lane_exit(lane), link->from);
    if (lane->weight >= 0) {
        note(c, WHERE_BOTH_HAVE_IT, commpath_phrase(pool, "weight of %s %s", name, scope),
             commpath_percent_words(pool, lane->weight, COMMPATH_WHOLE), link->from);
    }
    if (all_bytes > 0 && link->total->bytes >= 0) {
        fact_t *fact = fact_for(c, SHARE,
                                commpath_phrase(pool, "share of bytes on %s %s", name, scope));
        fact->amounts[c->side] += (double) link->total->bytes / (double) all_bytes;
        fact->values[c->side].count = 0;
        note(c, SHARE, fact->what,
             commpath_percent_words(pool, (int64_t) (fact->amounts[c->side] * COMMPATH_WHOLE),
                                    COMMPATH_WHOLE),
             link->from);
    }
    COMMPATH_EACH (host, link->from) {
        const commpath_device_t *device = commpath_device_find(report, *host, lane->module.device);
        if (NULL != device) {
            note(c, WHERE_BOTH_HAVE_IT, commpath_phrase(pool, "speed of %s", device->name),
                 commpath_link_words(pool, device), (commpath_set_t){host, 1, 0});
            note(c, WHERE_BOTH_HAVE_IT, commpath_phrase(pool, "MTU of %s", device->name),
                 commpath_phrase(pool, "%d", device->mtu), (commpath_set_t){host, 1, 0});
        }
    }
}

static void note_paths(comparison_t *c, const commpath_report_t *report,
                       commpath_sections_t sections)
{
    commpath_links_t links = commpath_links(c->pool, report, sections);
    bool same_phase = c->reports[0]->job.phase == c->reports[1]->job.phase;
    int64_t bytes[COMMPATH_SCOPES] = {0};

    COMMPATH_EACH (section, sections) {
        bytes[section->scope] = commpath_add_counts(bytes[section->scope], section->bytes);
    }
    COMMPATH_EACH (link, links) {
        bool is_guess = COMMPATH_UNKNOWN == link->total->state
                        && (!same_phase || NULL == link->lane->module.transport);
        if (COMMPATH_SELF != link->scope && !is_guess) {
            note_link(c, report, link, bytes[link->scope]);
        }
    }
}

static void note_report(comparison_t *c, const commpath_report_t *report)
{
    commpath_sections_t sections = commpath_summarise(c->pool, report);
    commpath_diagnosis_t diagnosis = commpath_diagnose(c->pool, report, sections);
    commpath_rails_t rails = commpath_rails(c->pool, report);

    note_profiles(c, report);
    note_paths(c, report, sections);
    COMMPATH_EACH (rail, rails) {
        const char *what = commpath_phrase(c->pool, "measured speed of %s",
                                           commpath_join(c->pool, rail->devices, ","));
        fact_for(c, SPEED, what)->amounts[c->side] = rail->usable;
        note(c, SPEED, what, commpath_speed_words(c->pool, rail->usable), (commpath_set_t){0});
    }
    COMMPATH_EACH (finding, diagnosis.findings) {
        note(c, EXACT, commpath_phrase(c->pool, "finding %s", finding->id),
             commpath_severity_names[finding->severity], finding->host_numbers);
    }
}

static int by_text(const void *a, const void *b)
{
    return commpath_compare(((const value_t *) a)->text, ((const value_t *) b)->text);
}

/* NULL if there is none. With `report`, a value that only some hosts have names them. */
static const char *spell(commpath_pool_t *pool, values_t *values, const commpath_report_t *report)
{
    commpath_strings_t texts = {0};

    COMMPATH_SORT(*values, by_text);
    COMMPATH_EACH (value, *values) {
        commpath_set_tidy(&value->hosts);
        bool is_partial = NULL != report && value->hosts.count > 0
                          && value->hosts.count < report->hosts.count;
        COMMPATH_ADD(pool, texts,
                     is_partial ? commpath_phrase(pool, "%s (%s)", value->text,
                                                  commpath_host_words(pool, report, value->hosts))
                                : value->text);
    }
    return 0 == texts.count ? NULL : commpath_join(pool, texts, ", ");
}

static bool differs(commpath_pool_t *pool, fact_t *fact)
{
    double least = COMMPATH_MIN(fact->amounts[0], fact->amounts[1]);
    double most = COMMPATH_MAX(fact->amounts[0], fact->amounts[1]);

    if (EXACT != fact->kind && (0 == fact->values[0].count || 0 == fact->values[1].count)) {
        return false;
    }
    return SHARE == fact->kind   ? most - least >= LARGE_SHIFT
           : SPEED == fact->kind ? most > least * LARGE_RATIO
                                 : !commpath_same(spell(pool, &fact->values[0], NULL),
                                                  spell(pool, &fact->values[1], NULL));
}

commpath_differences_t commpath_compare_reports(commpath_pool_t *pool, const commpath_report_t *old,
                                                const commpath_report_t *new)
{
    comparison_t c = {.pool = pool, .reports = {old, new}};
    commpath_differences_t differences = {0};

    for (c.side = 0; c.side < 2; c.side++) {
        note_report(&c, c.reports[c.side]);
    }
    COMMPATH_EACH (fact, c.facts) {
        if (differs(pool, fact)) {
            bool located = fact->kind < SHARE;
            COMMPATH_ADD(pool, differences,
                         ((commpath_difference_t){
                             fact->what, spell(pool, &fact->values[0], located ? old : NULL),
                             spell(pool, &fact->values[1], located ? new : NULL)}));
        }
    }
    return differences;
}
