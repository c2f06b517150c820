#include "ompi/mca/hook/commpath/stacks/libfabric.h"

#include <dlfcn.h>
#include <netinet/in.h>
#include <string.h>

#include "opal/mca/common/commpath/host/interfaces.h"
#include "opal/mca/common/commpath/host/peek.h"
#include "opal/mca/common/commpath/host/rdma.h"

#define MEMBERS_SEARCHED 24
#define API_VERSION (1 << 16 | 5)
#define GID_SIZE 16
#define ANY_REGISTRATION (~3)

/* The leading members of fi_domain_attr, fi_fabric_attr and fi_info, fixed by libfabric's ABI. */
typedef struct {
    const void *opened;
    const char *name;
    int models[5];
    int registration;
} domain_t;

typedef struct {
    const void *opened;
    const char *name;
    const char *provider;
} fabric_t;

typedef struct info {
    struct info *next;
    uint64_t capabilities;
    uint64_t mode;
    uint32_t address_format;
    size_t source_size;
    size_t target_size;
    const void *source;
    const void *others[5];
    domain_t *domain;
    fabric_t *fabric;
} info_t;

commpath_ip_t commpath_libfabric_ip(const void *name, size_t size)
{
    struct sockaddr_storage address = {0};

    if (NULL != name
        && (sizeof(struct sockaddr_in) == size || sizeof(struct sockaddr_in6) == size)) {
        memcpy(&address, name, size);
    }
    return commpath_ip_from_socket((struct sockaddr *) &address);
}

/* A domain is named after its interface or RDMA device, perhaps with "-dgram" or the like. */
static void find_device(commpath_pool_t *pool, commpath_ip_t address, commpath_module_t *module)
{
    const char *interface = commpath_interface_with(pool, address);
    const char *domain = commpath_or(module->domain, "");
    const char *stem = commpath_strndup(pool, domain, strcspn(domain, "-"));
    const char *port = NULL == stem ? NULL : commpath_rdma_port_of(pool, stem, interface);

    module->device = commpath_or(port, commpath_or(interface, module->domain));
}

static bool read_info(commpath_pool_t *pool, const void *pointer, commpath_module_t *module)
{
    struct sockaddr_storage source = {0};
    info_t info;
    domain_t domain;
    fabric_t fabric;

    if (!commpath_peek(pointer, &info, sizeof(info))
        || !commpath_peek(info.domain, &domain, sizeof(domain))
        || !commpath_peek(info.fabric, &fabric, sizeof(fabric))
        || NULL == commpath_peek_text(pool, fabric.provider)
        || NULL == commpath_peek_text(pool, domain.name)) {
        return false;
    }
    module->provider = commpath_peek_text(pool, fabric.provider);
    module->fabric = commpath_peek_text(pool, fabric.name);
    module->domain = commpath_peek_text(pool, domain.name);
    commpath_peek(info.source, &source, COMMPATH_MIN(info.source_size, sizeof(source)));
    find_device(pool, commpath_libfabric_ip(&source, info.source_size), module);
    return true;
}

void commpath_libfabric_from_kept_info(commpath_pool_t *pool, const void *members,
                                       commpath_module_t *module)
{
    const void *words[MEMBERS_SEARCHED] = {0};

    commpath_peek(members, words, sizeof(words));
    for (int i = 0; i < MEMBERS_SEARCHED && !read_info(pool, words[i], module); i++) {
    }
}

static const char *find_provider(commpath_pool_t *pool, const void *const *words)
{
    for (int i = 0; i < MEMBERS_SEARCHED; i++) {
        const char *text = commpath_peek_text(pool, words[i]);
        if (NULL != text && strlen(text) > 2
            && '\0' == text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_;")]) {
            return text;
        }
    }
    return NULL;
}

static bool is_ours(const info_t *info, const void *const *words, commpath_buffer_t name)
{
    commpath_ip_t own = commpath_libfabric_ip(name.items, (size_t) name.count);

    if (0 != own.family) {
        return commpath_ip_within(own, commpath_libfabric_ip(info->source, info->source_size));
    }
    if (NULL != info->domain->opened) {
        return NULL
               != memmem(words, MEMBERS_SEARCHED * sizeof(*words), &info->domain->opened,
                         sizeof(*words));
    }
    return name.count >= GID_SIZE && info->source_size >= GID_SIZE
           && 0 == memcmp(name.items, info->source, GID_SIZE);
}

/* The offer that our endpoint was made from; or any, if they are all for one domain. */
static const info_t *pick(const info_t *offers, const char *provider, const void *const *words,
                          commpath_buffer_t name)
{
    const info_t *first = NULL;
    bool one_domain = true;

    for (const info_t *info = offers; NULL != info; info = info->next) {
        if (!commpath_same(info->fabric->provider, provider)) {
            continue;
        }
        if (is_ours(info, words, name)) {
            return info;
        }
        first = NULL == first ? info : first;
        one_domain &= commpath_same(first->domain->name, info->domain->name);
    }
    return one_domain ? first : NULL;
}

void commpath_libfabric_from_name(commpath_pool_t *pool, const void *members,
                                  commpath_buffer_t name, commpath_module_t *module)
{
    int (*get_info)(uint32_t, const char *, const char *, uint64_t, const info_t *,
                    info_t **) = dlsym(RTLD_DEFAULT, "fi_getinfo");
    info_t *(*copy_info)(const info_t *) = dlsym(RTLD_DEFAULT, "fi_dupinfo");
    void (*free_info)(info_t *) = dlsym(RTLD_DEFAULT, "fi_freeinfo");
    const void *words[MEMBERS_SEARCHED] = {0};
    info_t *offers = NULL;

    commpath_peek(members, words, sizeof(words));
    module->provider = find_provider(pool, words);
    info_t *hints = NULL == module->provider || NULL == copy_info ? NULL : copy_info(NULL);
    if (NULL == hints) {
        return;
    }
    hints->mode = UINT64_MAX;
    hints->domain->registration = ANY_REGISTRATION;
    hints->fabric->provider = module->provider;
    if (0 == get_info(API_VERSION, NULL, NULL, 0, hints, &offers)) {
        read_info(pool, pick(offers, module->provider, words, name), module);
        free_info(offers);
    }
    hints->fabric->provider = NULL; /* not libfabric's to free */
    free_info(hints);
}
