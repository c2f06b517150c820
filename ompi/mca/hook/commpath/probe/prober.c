#include "ompi/mca/hook/commpath/probe/prober.h"

#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/describe/variables.h"
#include "ompi/mca/hook/commpath/job.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/host/interfaces.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/render/print.h"

static int number_in(const char *text, int otherwise)
{
    int64_t number = commpath_parse_number(text, UINT16_MAX);

    return number < 0 ? otherwise : (int) number;
}

/* The range that the stack itself listens in, so that a firewall treats us alike. */
static void find_port_range(commpath_pool_t *pool, const char *pml, int range[2])
{
    commpath_strings_t ucx = commpath_split(pool, getenv("UCX_TCP_PORT_RANGE"), "-");

    if (commpath_same(pml, "ob1")) {
        range[0] = number_in(
            commpath_variable_text(pool, commpath_variable_find("btl_tcp_port_min_v4")), 0);
        range[1] = range[0]
                   + number_in(commpath_variable_text(
                                   pool, commpath_variable_find("btl_tcp_port_range_v4")),
                               1)
                   - 1;
    } else if (commpath_same(pml, "ucx") && ucx.count > 0) {
        range[0] = number_in(ucx.items[0], 0);
        range[1] = number_in(ucx.items[ucx.count - 1], 0);
    } else if (commpath_same(pml, "cm")) {
        range[0] = number_in(getenv("FI_TCP_PORT_LOW_RANGE"), 0);
        range[1] = number_in(getenv("FI_TCP_PORT_HIGH_RANGE"), 0);
    }
}

static void *serve(void *context)
{
    const commpath_prober_t *prober = context;

    while (commpath_trial_serve(prober->listener, &prober->token)) {
    }
    return NULL;
}

/* A leader's own report has its host first. */
static void fill_card(commpath_prober_t *prober)
{
    const commpath_report_t *own = &prober->session->builder.report;

    prober->card.host = own->hosts.items[0].name;
    COMMPATH_EACH (module, own->profiles.items[0].modules) {
        int medium = commpath_medium_of(own, 0, module);
        commpath_end_t end = commpath_end_on(own, 0, module->device);
        const commpath_address_t *address = commpath_end_find(own, 0, &end);
        commpath_strings_add_once(prober->pool, &prober->card.transports, module->transport);
        prober->card.has_rdma |= COMMPATH_RDMA == medium;
        if (NULL != address && commpath_medium_is_ip(medium)
            && commpath_leaves_host(own, 0, module)) {
            COMMPATH_ADD(prober->pool, prober->card.addresses, *address);
        }
    }
}

void commpath_prober_open(commpath_prober_t *prober)
{
    int range[2] = {0, 0};

    prober->card.port = prober->listener = -1;
    fill_card(prober);
    find_port_range(prober->pool, commpath_pml_name(), range);
    if (sizeof(prober->token) == getrandom(&prober->token, sizeof(prober->token), 0)) {
        prober->token = (commpath_token_t){prober->token.asks >> 2, prober->token.answers >> 2};
        prober->listener = commpath_trial_listen(range[0], range[1], &prober->card.port);
    }
    if (prober->listener >= 0 && 0 != pthread_create(&prober->server, NULL, serve, prober)) {
        close(prober->listener);
        prober->card.port = prober->listener = -1;
    }
    if (prober->listener < 0) {
        commpath_complain("%s cannot be probed: it found no free port from %d to %d",
                          prober->card.host, range[0], range[1]);
    }
    prober->card.asks = (int64_t) prober->token.asks;
    prober->card.answers = (int64_t) prober->token.answers;
}

void commpath_prober_close(commpath_prober_t *prober)
{
    if (prober->listener >= 0) {
        shutdown(prober->listener, SHUT_RDWR);
        pthread_join(prober->server, NULL);
        close(prober->listener);
    }
}

void commpath_probe_rail(commpath_prober_t *prober, commpath_trial_t trial,
                         const commpath_card_t *card, double seconds)
{
    commpath_ip_t remote = commpath_ip_parse(trial.remote_address);
    commpath_token_t token = {(uint64_t) card->asks, (uint64_t) card->answers};

    trial.remote_port = remote.port = card->port;
    trial.to_host = card->host;
    trial.latency = trial.speed = -1;
    if (0 != remote.family && card->port > 0) {
        commpath_trial_run(prober->pool, commpath_ip_parse(trial.local_address), remote, &token,
                           seconds, &trial);
        COMMPATH_ADD(prober->pool, prober->trials, trial);
    }
}

static const commpath_address_t *own_address(const commpath_prober_t *prober, const char *device)
{
    COMMPATH_EACH (address, prober->card.addresses) {
        if (commpath_same(address->device, device)) {
            return address;
        }
    }
    return NULL;
}

/* UCX has not paired the devices yet. The likeliest partner is in our subnet, or else has our name.
 */
static const char *counterpart(const commpath_address_t *own, const commpath_card_t *card)
{
    commpath_ip_t network = commpath_ip_parse(own->address);
    const commpath_address_t *found = card->addresses.items;

    network.prefix = own->prefix;
    COMMPATH_EACH (address, card->addresses) {
        if (commpath_ip_within(commpath_ip_parse(address->address), network)) {
            return address->address;
        }
        found = commpath_same(address->device, own->device) ? address : found;
    }
    return NULL == found ? NULL : found->address;
}

void commpath_probe_rails(commpath_prober_t *prober, int partner, const commpath_card_t *card,
                          double seconds, bool alone)
{
    commpath_tally_t tally = {.pool = prober->pool};
    commpath_target_t target = {.rank = partner, .transports = card->transports};

    prober->session->stack->ask(&tally, &target, false);
    for (int i = 0; !prober->pool->failed && i < tally.traffic.sightings.count; i++) {
        const commpath_sighting_t *sighting = &tally.traffic.sightings.items[i];
        const commpath_lane_t *lane = &tally.traffic.lanes.items[sighting->flow.lane];
        const commpath_address_t *own = own_address(prober, lane->module.device);
        commpath_trial_t trial = {
            .from = commpath_my_rank(),
            .to = partner,
            .device = lane->module.device,
            .alone = alone,
            .local_address = NULL == own ? lane->local.address
                                         : commpath_or(lane->local.address, own->address),
            .remote_address = NULL == own
                                  ? sighting->remote_address
                                  : commpath_or(sighting->remote_address, counterpart(own, card))};
        /* UCX leaves TCP aside where both ends have RDMA. */
        if (lane->module.link <= 0
            && !(COMMPATH_CANDIDATE == lane->role && card->has_rdma > 0
                 && prober->card.has_rdma > 0)) {
            commpath_probe_rail(prober, trial, card, seconds);
        }
    }
}
