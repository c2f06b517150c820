/* A line for each device of each host: the map from a host's name to its ports. */
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

static const char *addresses_of(commpath_pool_t *pool, const commpath_host_t *host,
                                const char *device)
{
    commpath_strings_t found = {0};

    COMMPATH_EACH (address, host->addresses) {
        if (commpath_same(address->device, device)) {
            COMMPATH_ADD(pool, found, address->address);
        }
    }
    return commpath_join(pool, found, " ");
}

static void fill(commpath_table_t *table)
{
    commpath_page_t *page = table->context;

    COMMPATH_EACH (host, page->report->hosts) {
        commpath_pool_t scratch = {0};
        COMMPATH_EACH (device, page->report->kinds.items[host->kind].devices) {
            const char *cells[] = {host->name,
                                   device->name,
                                   commpath_type_words(&scratch, device),
                                   device->state,
                                   device->numa < 0 ? NULL
                                                    : commpath_format(&scratch, "%d", device->numa),
                                   device->pci,
                                   addresses_of(&scratch, host, device->name)};
            if (!commpath_same(device->type, "loopback")) {
                commpath_table_row(table, cells);
            }
        }
        commpath_pool_end_scratch(&scratch, page->pool);
    }
}

void commpath_page_devices(commpath_page_t *page)
{
    static const commpath_column_t columns[] = {
        {.title = "host"},
        {.title = "device"},
        {.title = "type", .optional = true},
        {.title = "state"},
        {.title = "numa", .optional = true, .right = true},
        {.title = "pci", .optional = true},
        {.title = "addresses"},
    };
    commpath_table_t table = {columns, COMMPATH_COUNT(columns), .fill = fill, .context = page};

    commpath_page_table(page, &table);
}
