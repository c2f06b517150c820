#include "opal/mca/common/commpath/findings/rules.h"

#include <string.h>
#include <strings.h>

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/findings/rule_kinds.h"
#include "opal/mca/common/commpath/model/plans.h"

#define LONGEST_TEXT 4096
#define MOST_OFFENCES 4

static const char *examples(commpath_pool_t *pool)
{
    commpath_strings_t all = {0};

    for (const commpath_rule_kind_t *kind = commpath_rule_kinds; NULL != kind->name; kind++) {
        COMMPATH_ADD(pool, all, kind->example);
    }
    return commpath_join(pool, all, ", ");
}

/* "25G", "2.5 Gbit/s" or "1000", into Mbit/s; -1 for anything else. */
static int64_t parse_speed(commpath_pool_t *pool, const char *text)
{
    static const char *const units[] = {"",  "m",    "mb/s", "mbit",   "mbit/s", "mbps",
                                        "g", "gb/s", "gbit", "gbit/s", "gbps",   NULL};
    size_t digits = strspn(text, "0123456789");
    size_t decimals = '.' == text[digits] ? strspn(text + digits + 1, "0123456789") : 0;
    const char *rest = text + digits + (decimals > 0) + decimals;
    int unit = commpath_names_find(units, rest + strspn(rest, " "));
    int64_t thousandths = commpath_parse_number(
        commpath_format(pool, "%.*s%.*s%.*s", (int) digits, text, (int) decimals,
                        text + digits + (decimals > 0), 3 - (int) decimals, "000"),
        INT64_C(1000000000));

    if (unit < 0 || 0 == digits || decimals > 3 || thousandths < 0) {
        return -1;
    }
    return 'g' == units[unit][0] ? thousandths : (thousandths + 999) / 1000;
}

static bool are_names(commpath_strings_t names)
{
    COMMPATH_EACH (name, names) {
        if (NULL != strpbrk(*name, " =<>")
            || (NULL != strchr(*name, '/') && 0 == commpath_ip_parse(*name).family)) {
            return false;
        }
    }
    return names.count > 0;
}

static bool parse_value(commpath_pool_t *pool, commpath_rule_t *rule, const char *rest)
{
    bool at_least = commpath_starts_with(rest, ">=");
    const char *value = rest + (at_least ? 2 : '=' == *rest);

    value += strspn(value, " \t");
    switch (rule->kind->value) {
    case COMMPATH_NAMES:
        rule->names = commpath_split(pool, value, "+");
        return '=' == *rest && are_names(rule->names);
    case COMMPATH_WHOLE_NUMBER:
        rule->number = commpath_parse_number(value, INT32_MAX);
        return at_least && rule->number > 0;
    case COMMPATH_SPEED:
        rule->number = parse_speed(pool, value);
        return at_least && rule->number > 0;
    default:
        return '\0' == *rest;
    }
}

static bool parse_rule(commpath_pool_t *pool, commpath_rule_t *rule, commpath_error_t *error)
{
    size_t length = strcspn(rule->text, " \t=<>");
    char *name = commpath_strndup(pool, rule->text, length);

    for (char *mark = name; NULL != mark && NULL != (mark = strchr(mark, '_'));) {
        *mark = '-';
    }
    for (rule->kind = commpath_rule_kinds; NULL != name && NULL != rule->kind->name; rule->kind++) {
        if (0 == strcasecmp(name, rule->kind->name)) {
            return parse_value(pool, rule, rule->text + length + strspn(rule->text + length, " \t"))
                   || commpath_fail(error, "the rule '%.100s' should read like %s", rule->text,
                                    rule->kind->example);
        }
    }
    return commpath_fail(error, "'%.100s' is not a rule. The rules, joined by commas, are %s",
                         rule->text, examples(pool));
}

bool commpath_rules_parse(commpath_pool_t *pool, const char *text, commpath_rules_t *rules,
                          commpath_error_t *error)
{
    *rules = (commpath_rules_t){0};
    if (strlen(text) > LONGEST_TEXT) {
        return commpath_fail(error, "the rules are longer than %d characters", LONGEST_TEXT);
    }
    commpath_strings_t pieces = commpath_split(pool, text, ",\n");
    COMMPATH_EACH (piece, pieces) {
        commpath_rule_t rule = {.text = *piece};
        if (!parse_rule(pool, &rule, error)) {
            return false;
        }
        COMMPATH_ADD(pool, *rules, rule);
    }
    if (pool->failed) {
        return commpath_fail(error, "out of memory");
    }
    return rules->count > 0
           || commpath_fail(error, "no rule is given. The rules are %s", examples(pool));
}

/* Nothing is known of ranks that did not report, or of pairs that nobody was asked about. */
static const char *find_gap(commpath_pool_t *pool, const commpath_report_t *report)
{
    int64_t *covered = commpath_alloc(pool, (size_t) report->groups.count, sizeof(int64_t));

    if (report->job.missing.count > 0) {
        return commpath_missing_words(pool, &report->job);
    }
    COMMPATH_EACH (plan, report->plans) {
        for (int i = 0; NULL != covered && COMMPATH_REMOTE == plan->scope && i < plan->from.count;
             i++) {
            covered[plan->from.items[i]] += plan->to.count;
        }
    }
    for (int i = 0; NULL != covered && i < report->groups.count; i++) {
        const commpath_group_t *group = &report->groups.items[i];
        int beside = COMMPATH_MIN(report->ranks_of_host[group->host].count, report->groups.count);
        if (report->hosts.count > 1
            && covered[i] < COMMPATH_MAX(report->groups.count - beside, 1)) {
            return commpath_phrase(pool, "some paths from %s are unknown",
                                   report->hosts.items[group->host].name);
        }
    }
    return NULL;
}

/* A host that fails towards all its peers is the cause; the others only fail towards it. */
static int weight_of(const commpath_offence_t *offence)
{
    return 2 * offence->certain + (NULL == offence->section || offence->section->to_all);
}

/* Whether each pair of hosts that offends has this one at an end. */
static bool is_in_every_pair(const commpath_hearing_t *hearing, int host)
{
    COMMPATH_EACH (offence, hearing->offences) {
        commpath_set_t peers = commpath_hosts_in(hearing->c->pool, hearing->c->report,
                                                 offence->section->to);
        COMMPATH_EACH (from, offence->hosts) {
            if (*from != host
                && peers.count > commpath_set_has(peers, *from) + commpath_set_has(peers, host)) {
                return false;
            }
        }
    }
    return true;
}

/* Names that host also where its paths differ from peer to peer. */
static const char *culprit_words(const commpath_hearing_t *hearing)
{
    const commpath_report_t *report = hearing->c->report;
    const commpath_offence_t *first = hearing->offences.items;
    commpath_set_t culprits = {0};

    COMMPATH_EACH (offence, hearing->offences) {
        if (NULL == offence->section || offence->section->to_all
            || COMMPATH_REMOTE != offence->section->scope) {
            return "";
        }
    }
    commpath_set_t peers = commpath_hosts_in(hearing->c->pool, report, first->section->to);
    commpath_set_t suspects = {0};
    COMMPATH_ADD(hearing->c->pool, suspects, first->hosts.items[0]);
    for (int i = 0; i < COMMPATH_MIN(peers.count, 2); i++) {
        COMMPATH_ADD(hearing->c->pool, suspects, peers.items[i]);
    }
    commpath_set_tidy(&suspects);
    COMMPATH_EACH (suspect, suspects) {
        if (is_in_every_pair(hearing, *suspect)) {
            COMMPATH_ADD(hearing->c->pool, culprits, *suspect);
        }
    }
    return 1 != culprits.count ? ""
                               : commpath_phrase(hearing->c->pool, ", only to and from %s",
                                                 report->hosts.items[culprits.items[0]].name);
}

typedef struct {
    const char *text;
    commpath_set_t hosts;
} charge_t;

static const char *describe(const commpath_hearing_t *hearing)
{
    commpath_pool_t *pool = hearing->c->pool;
    COMMPATH_LIST(charge_t) charges = {0};
    commpath_strings_t clauses = {0};
    commpath_index_t index = {0};
    int gravest = 0;

    COMMPATH_EACH (offence, hearing->offences) {
        gravest = COMMPATH_MAX(gravest, weight_of(offence));
    }
    COMMPATH_EACH (offence, hearing->offences) {
        charge_t *charge = weight_of(offence) < gravest
                               ? NULL
                               : COMMPATH_ITEM_FOR(pool, &index, offence->text,
                                                   strlen(offence->text), charges);
        if (NULL != charge) {
            charge->text = offence->text;
            commpath_set_append(pool, &charge->hosts, offence->hosts);
        }
    }
    for (int i = 0; i < COMMPATH_MIN(charges.count, MOST_OFFENCES); i++) {
        commpath_set_tidy(&charges.items[i].hosts);
        COMMPATH_ADD(
            pool, clauses,
            commpath_phrase(pool, "on %s, %s",
                            commpath_host_words(pool, hearing->c->report, charges.items[i].hosts),
                            charges.items[i].text));
    }
    bool blames_ucx = gravest < 2
                      && commpath_same(hearing->c->report->profiles.items[0].pml, "ucx");
    return commpath_phrase(
        pool, "the rule '%s' %s%s: %s%s.%s", hearing->rule->text,
        gravest >= 2 ? "is broken" : "cannot be verified", culprit_words(hearing),
        commpath_join(pool, clauses, "; "), charges.count > MOST_OFFENCES ? "; and more" : "",
        blames_ucx
            ? " UCX chooses at the first send; narrow its choice with UCX_TLS or UCX_NET_DEVICES."
            : "");
}

commpath_strings_t commpath_rules_check(commpath_pool_t *pool, const commpath_report_t *report,
                                        commpath_sections_t sections, commpath_rules_t rules)
{
    commpath_strings_t failures = {0};
    commpath_case_t c;

    if (0 == rules.count || !commpath_case_open(&c, pool, report, sections)) {
        return failures;
    }
    const char *gap = find_gap(pool, report);
    COMMPATH_EACH (rule, rules) {
        commpath_hearing_t hearing = {.c = &c, .sections = sections, .rule = rule};
        rule->kind->judge(&hearing);
        if (hearing.offences.count > 0) {
            COMMPATH_ADD(pool, failures, describe(&hearing));
        } else if (NULL != gap) {
            COMMPATH_ADD(
                pool, failures,
                commpath_phrase(pool, "the rule '%s' cannot be verified: %s.", rule->text, gap));
        }
    }
    return failures;
}
