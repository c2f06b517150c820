/* What ranks hand to each other while a report is gathered. None of it is saved as it is. */
#ifndef COMMPATH_RECORDS_H
#define COMMPATH_RECORDS_H

#include "opal/mca/common/commpath/model/report.h"

/* Posted first of all. */
typedef struct {
    int takes_part;
    int pid;
} commpath_hello_t;

/* Sent up at init: one rank, or a host with its ranks. */
typedef struct {
    int parent;                /* the rank that this is meant for */
    commpath_set_t host_ranks; /* every rank on the host, heard from or not */
    int some_decline;          /* a rank has commpath, but switched off */
    commpath_report_t part;
} commpath_description_t;

/* A flow as its sender sees it, before the far end is looked up. */
typedef struct {
    commpath_flow_t flow;
    const char *remote_address;
    int remote_domain;     /* its `domain_number` there */
    int outsider;          /* if the peer is one, its place in the record's list */
    int node;              /* the peer's host, where only host totals are kept */
    int64_t fetched_bytes; /* read out of the peer's memory, so sent by the peer */
    int64_t fetched_messages;
} commpath_sighting_t;

/* Sent up as the answer to a question, and at finalize. A pair's sightings are adjacent. */
typedef struct {
    int rank;
    commpath_lanes_t lanes;
    COMMPATH_LIST(commpath_sighting_t) sightings;
    commpath_daemon_t daemon;
    commpath_set_t uncounted;
    int64_t posted_at; /* milliseconds after MPI_Init */
    COMMPATH_LIST(commpath_outsider_t) outsiders;
    commpath_usages_t usage;
    commpath_strings_t bypass;
} commpath_traffic_t;

/* A rank that the askers should have Open MPI find a path to. */
typedef struct {
    int rank;
    const char *pml;
    commpath_strings_t transports;
} commpath_target_t;

/* How a host's leader can be probed. */
typedef struct {
    const char *host;
    int port;     /* -1 if it could not listen */
    int64_t asks; /* its token */
    int64_t answers;
    int has_rdma;
    commpath_strings_t transports;
    COMMPATH_LIST(commpath_address_t) addresses; /* of the interfaces that its stack opened */
} commpath_card_t;

/* What the probe's ranks tell each other: its leaders, or trials done or to be done. */
typedef struct {
    commpath_set_t leaders;
    commpath_trials_t trials;
} commpath_probing_t;

/* Sent down from the collector. */
typedef struct {
    commpath_set_t missing;
    int keep_stock_table;
    int at_finalize;
    int per_host;
    commpath_set_t askers; /* none in the last notice */
    COMMPATH_LIST(commpath_target_t) targets;
    const char *saved_as;
    const char *rules_met; /* hook_commpath_require, in the last notice */
} commpath_notice_t;

#endif
