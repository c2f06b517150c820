/* Names things in the model the way sentences and table cells do. None returns NULL unless it says
 * so. */
#ifndef COMMPATH_WORDS_H
#define COMMPATH_WORDS_H

#include "opal/mca/common/commpath/model/report.h"

/* Like commpath_format, but "" if memory ran out, so that the result can go into another. */
const char *commpath_phrase(commpath_pool_t *pool, const char *format, ...) COMMPATH_PRINTF(2);

/* Cuts a list that would fill the page, and says so. */
const char *commpath_shorten(commpath_pool_t *pool, const char *list);

/* "1 rank", "6 ranks". */
const char *commpath_count_of(commpath_pool_t *pool, int count, const char *noun);

/* "rank 5", "ranks 0-3". */
const char *commpath_rank_words(commpath_pool_t *pool, commpath_set_t ranks);

/* "node[1-4]", cut short if it would fill the page. */
const char *commpath_host_words(commpath_pool_t *pool, const commpath_report_t *report,
                                commpath_set_t hosts);

/* "node[1-4]" for groups that fill their hosts; otherwise "ranks 2-3 on node1". */
const char *commpath_group_words(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t groups);

/* "tcp"; "ofi verbs" for a BTL that has a provider. NULL if the module has no transport. */
const char *commpath_transport_words(commpath_pool_t *pool, const commpath_module_t *module);

/* "tcp eth0", "vader cma", "self". */
const char *commpath_lane_words(commpath_pool_t *pool, const commpath_lane_t *lane);

/* "the command line", "/etc/openmpi/openmpi-mca-params.conf". */
const char *commpath_source_words(const commpath_setting_t *setting);

/* "btl=^ofi (from the command line)". */
const char *commpath_setting_words(commpath_pool_t *pool, const commpath_setting_t *setting);

/* "10 Gbit/s", or "" if unknown. */
const char *commpath_speed_words(commpath_pool_t *pool, int mbits);

/* Its speed if it is up; otherwise its state, which may be NULL. */
const char *commpath_link_words(commpath_pool_t *pool, const commpath_device_t *device);

/* "1.5 MiB", or "" if unknown. */
const char *commpath_bytes_words(commpath_pool_t *pool, int64_t bytes);

/* "12.5 us" from nanoseconds, or "" if unknown. */
const char *commpath_latency_words(commpath_pool_t *pool, int64_t nanoseconds);

/* "39%"; "<1%" for what would round to nothing. */
const char *commpath_percent_words(commpath_pool_t *pool, int64_t part, int64_t whole);

/* "RoCE on eth0", "InfiniBand"; "" for an ordinary interface. */
const char *commpath_type_words(commpath_pool_t *pool, const commpath_device_t *device);

/* The IP or InfiniBand subnet that one end of a lane is in, or NULL. */
const char *commpath_end_network(commpath_pool_t *pool, const commpath_report_t *report, int host,
                                 const commpath_end_t *end);

/* The networks that one end of a lane is in on these hosts; "" if it has no IP address. */
const char *commpath_network_words(commpath_pool_t *pool, const commpath_report_t *report,
                                   commpath_set_t hosts, const commpath_end_t *end);

/* "ranks 4-7 did not report", with the reason where it is known. */
const char *commpath_missing_words(commpath_pool_t *pool, const commpath_job_t *job);

#endif
