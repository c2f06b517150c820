#include "opal/mca/common/commpath/render/text/text.h"

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/path_list.h"
#include "opal/mca/common/commpath/render/text/page.h"

#include "opal/mca/common/commpath/render/findings.h"
#include <inttypes.h>

#define MOST_FINDINGS 8

const char *const commpath_detail_names[] = {"summary", "ranks", "peers", NULL};

static void print_title(commpath_page_t *page)
{
    static const char *const launchers[] = {"mpirun", "srun", "another launcher", "no launcher"};
    commpath_pool_t *pool = page->pool;
    const commpath_report_t *report = page->report;
    commpath_strings_t versions = {0};
    commpath_strings_t stacks = {0};

    COMMPATH_EACH (profile, report->profiles) {
        commpath_strings_add_once(pool, &versions, profile->version);
        commpath_strings_add_once(pool, &stacks,
                                  commpath_phrase(pool, "pml %s%s%s",
                                                  commpath_or(profile->pml, "?"),
                                                  NULL == profile->mtl ? "" : " over mtl ",
                                                  commpath_or(profile->mtl, "")));
    }
    commpath_page_say(page, "commpath: %s on %s at %s (Open MPI %s, %s, %s)",
                      commpath_count_of(pool, report->job.size,
                                        report->job.spawned > 0 ? "spawned rank" : "rank"),
                      report->job.cut_off > 0
                          ? "unknown hosts"
                          : commpath_count_of(
                              pool, report->hosts.count + report->job.missing_hosts.count, "host"),
                      COMMPATH_AT_INIT == report->job.phase ? "MPI_Init" : "MPI_Finalize",
                      commpath_join(pool, versions, " and "), commpath_join(pool, stacks, " and "),
                      launchers[report->job.launcher]);
}

/* The answer to "is my data going over RDMA, and through which port?". */
static void print_verdict(commpath_page_t *page)
{
    static const char *const media[] = {
        "an unknown medium", NULL, "RDMA", "TCP over InfiniBand (not RDMA)", "TCP", "IP"};
    commpath_strings_t devices[COMMPATH_COUNT(media)] = {{0}};
    commpath_strings_t ways = {0};
    bool sure = true;

    COMMPATH_EACH (section, page->sections) {
        COMMPATH_EACH (total, section->totals) {
            if (COMMPATH_REMOTE == section->scope && commpath_carries_messages(total->lane)
                && COMMPATH_UNREACHABLE != total->state) {
                int host = page->report->groups.items[section->from.items[0]].host;
                commpath_strings_add_once(
                    page->pool,
                    &devices[commpath_medium_of(page->report, host, &total->lane->module)],
                    commpath_or(commpath_lane_exit(total->lane), total->lane->module.transport));
                sure &= COMMPATH_CANDIDATE != total->lane->role;
            }
        }
    }
    for (int i = 0; i < COMMPATH_COUNT(media); i++) {
        commpath_strings_sort(&devices[i]);
        if (devices[i].count > 0 && NULL != media[i]) {
            COMMPATH_ADD(
                page->pool, ways,
                commpath_phrase(
                    page->pool, "%s on %s", media[i],
                    commpath_shorten(page->pool, commpath_join(page->pool, devices[i], ", "))));
        }
    }
    if (ways.count > 0) {
        commpath_page_say(page, "Between hosts, messages %s %s.", sure ? "go by" : "can go by",
                          commpath_join(page->pool, ways, "; "));
    }
}

static const char *other_jobs(commpath_page_t *page)
{
    commpath_index_t seen = {0};
    commpath_strings_t numbers = {0};

    COMMPATH_EACH (peer, page->report->outsiders) {
        if (commpath_index_add(page->pool, &seen, &peer->job, sizeof(peer->job)) == numbers.count) {
            COMMPATH_ADD(page->pool, numbers, commpath_phrase(page->pool, "%" PRId64, peer->job));
        }
    }
    return 0 == numbers.count
               ? ""
               : commpath_phrase(
                   page->pool, "; the other jobs it sent to are %s",
                   commpath_shorten(page->pool, commpath_join(page->pool, numbers, ", ")));
}

static void print_gaps(commpath_page_t *page)
{
    commpath_pool_t *pool = page->pool;
    const commpath_job_t *job = &page->report->job;
    const char *hosts = commpath_shorten(pool, commpath_hostlist_format(pool, job->missing_hosts));

    if (job->cut_off > 0) {
        commpath_page_say(page, "Missing: %s.", commpath_missing_words(pool, job));
    } else if (job->missing.count > 0) {
        commpath_page_say(
            page,
            "Missing: %s%s did not report, as commpath is off, not installed or too slow "
            "there. Check with: ompi_info | grep commpath",
            commpath_rank_words(pool, job->missing),
            '\0' == *hosts ? "" : commpath_phrase(pool, " (all on %s)", hosts));
    }
    if (job->missing.count > 0 && COMMPATH_AT_FINALIZE == job->phase) {
        commpath_page_say(
            page,
            "Not counted: large messages that missing ranks fetched from the sender's memory.");
    }
    if (job->bypass.count > 0) {
        commpath_page_say(
            page, "Not shown: the traffic of components that choose their own network (%s).",
            commpath_join(pool, job->bypass, ", "));
    }
    if (job->spawned > 0 || page->report->outsiders.count > 0) {
        commpath_page_say(page, "This is job %" PRId64 "%s.", job->number, other_jobs(page));
    }
    if (job->uncounted.count > 0) {
        commpath_page_say(page, "Not counted: some or all of what %s sent.",
                          commpath_rank_words(pool, job->uncounted));
    }
    if (job->per_host > 0 && COMMPATH_AT_FINALIZE == job->phase) {
        commpath_page_say(
            page,
            "Bytes are kept per pair of hosts, not of ranks: the job has more than %s "
            "(hook_commpath_pair_limit).",
            commpath_count_of(pool, job->pair_limit, "rank"));
    }
}

static void print_list(commpath_page_t *page, const char *columns, bool only_oob)
{
    commpath_listing_t listing = {0};
    commpath_error_t error;

    if (commpath_columns_parse(page->pool, &commpath_path_type, columns, &listing.columns,
                               &error)) {
        fputc('\n', page->out);
        commpath_print_paths(page->out, page->pool, page->report, &listing,
                             (commpath_selection_t){0}, only_oob);
    }
}

static bool has_daemon_links(const commpath_report_t *report)
{
    COMMPATH_EACH (host, report->hosts) {
        COMMPATH_EACH (socket, host->daemon.sockets) {
            if (NULL != socket->remote_address) {
                return true;
            }
        }
    }
    return false;
}

static void print_diagnosis(commpath_page_t *page)
{
    commpath_diagnosis_t diagnosis = commpath_diagnose(page->pool, page->report, page->sections);

    if (diagnosis.findings.count > 0) {
        fputc('\n', page->out);
        commpath_print_findings(page->out, page->pool, page->report, &diagnosis, MOST_FINDINGS);
    }
}

bool commpath_print_report(FILE *out, const commpath_report_t *report, int detail)
{
    commpath_pool_t pool = {0};
    commpath_page_t page = {.out = out, .pool = &pool, .report = report};

    page.sections = commpath_summarise(&pool, report);
    if (!pool.failed) {
        print_title(&page);
        print_verdict(&page);
        print_gaps(&page);
        commpath_page_hosts(&page);
        commpath_page_paths(&page);
        commpath_page_matrix(&page);
        commpath_page_rails(&page);
        commpath_page_unused(&page);
    }
    if (!pool.failed && COMMPATH_SUMMARY != detail) {
        commpath_page_devices(&page);
        commpath_page_ranks(&page);
    }
    if (!pool.failed && COMMPATH_PEERS == detail) {
        print_list(&page, COMMPATH_DEFAULT_COLUMNS, false);
    } else if (!pool.failed && COMMPATH_RANKS == detail && has_daemon_links(report)) {
        print_list(&page,
                   "plane,from_host,to_host,egress,local_address,local_port,remote_address,"
                   "remote_port",
                   true);
    }
    if (!pool.failed) {
        print_diagnosis(&page);
    }
    bool whole = !pool.failed;
    commpath_pool_free(&pool);
    return whole;
}
