#include "opal/mca/common/commpath/host/verbs.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "opal/mca/common/commpath/base/text.h"

/* The start of struct ibv_port_attr, which libibverbs keeps stable, with room for the rest. */
typedef struct {
    int state;
    int max_mtu;
    int active_mtu; /* 1 for 256, up to 5 for 4096 */
    char rest[256];
} attributes_t;

static int query(void *library, void *device, int number)
{
    void *(*open_device)(void *) = dlsym(library, "ibv_open_device");
    int (*query_port)(void *, unsigned char, attributes_t *) = dlsym(library, "ibv_query_port");
    int (*close_device)(void *) = dlsym(library, "ibv_close_device");
    void *context = open_device(device);
    attributes_t port = {0};

    if (NULL != context) {
        query_port(context, (unsigned char) number, &port);
        close_device(context);
    }
    return port.active_mtu >= 1 && port.active_mtu <= 5 ? 128 << port.active_mtu : -1;
}

static int search(void *library, const char *port, const char *colon)
{
    void **(*list_devices)(int *) = dlsym(library, "ibv_get_device_list");
    const char *(*name_of)(void *) = dlsym(library, "ibv_get_device_name");
    void (*free_list)(void **) = dlsym(library, "ibv_free_device_list");
    void **devices = list_devices(NULL);
    int mtu = -1;

    for (void **device = devices; NULL != device && NULL != *device; device++) {
        if (commpath_starts_with(port, name_of(*device))
            && port + strlen(name_of(*device)) == colon) {
            mtu = query(library, *device, (int) commpath_parse_number(colon + 1, UINT8_MAX));
        }
    }
    if (NULL != devices) {
        free_list(devices);
    }
    return mtu;
}

int commpath_verbs_mtu(const char *port)
{
    const char *colon = NULL == port ? NULL : strrchr(port, ':');
    void *library = NULL == colon ? NULL : dlopen("libibverbs.so.1", RTLD_LAZY | RTLD_NOLOAD);

    if (NULL == library) {
        return -1;
    }
    int mtu = search(library, port, colon);
    dlclose(library);
    return mtu;
}
