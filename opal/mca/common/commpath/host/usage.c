#include "opal/mca/common/commpath/host/usage.h"

#include "opal/mca/common/commpath/host/rdma.h"
#include "opal/mca/common/commpath/host/sysfs.h"

#define BYTES_PER_WORD 4

/* An old adapter's 32-bit counters stick when they are full. */
static int64_t read_port_counter(commpath_pool_t *pool, const char *folder, const char *name)
{
    int64_t count = commpath_read_number(pool, folder, name);
    return UINT32_MAX == count || count > INT64_MAX / BYTES_PER_WORD ? -1 : count;
}

static commpath_usage_t read_device(commpath_pool_t *pool, const char *name)
{
    const char *folder = commpath_rdma_folder(pool, name);

    if (NULL == folder) {
        folder = commpath_format(pool, "/sys/class/net/%s/statistics", name);
        return (commpath_usage_t){name, commpath_read_number(pool, folder, "tx_bytes"),
                                  commpath_read_number(pool, folder, "tx_packets")};
    }
    int64_t words = read_port_counter(pool, folder, "counters/port_xmit_data");
    int64_t packets = read_port_counter(pool, folder, "counters/port_xmit_packets");
    return (commpath_usage_t){
        name, words < 0 ? -1 : words * BYTES_PER_WORD,
        packets < 0 ? commpath_read_number(pool, folder, "hw_counters/sent_pkts") : packets};
}

commpath_usages_t commpath_usage_read(commpath_pool_t *pool, const commpath_kind_t *kind)
{
    commpath_usages_t now = {0};

    COMMPATH_EACH (device, kind->devices) {
        COMMPATH_ADD(pool, now, read_device(pool, device->name));
    }
    return now;
}

static int64_t growth(int64_t before, int64_t after)
{
    return before < 0 || after < before ? -1 : after - before;
}

commpath_usages_t commpath_usage_since(commpath_pool_t *pool, commpath_usages_t before)
{
    commpath_usages_t sent = {0};

    COMMPATH_EACH (old, before) {
        commpath_usage_t now = read_device(pool, old->device);
        now.bytes = growth(old->bytes, now.bytes);
        now.packets = growth(old->packets, now.packets);
        COMMPATH_ADD(pool, sent, now);
    }
    return sent;
}
