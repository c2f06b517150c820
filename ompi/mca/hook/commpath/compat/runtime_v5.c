/* From 5.0, Open MPI calls PMIx directly, and so do we. */
#include "ompi/mca/hook/commpath/compat/runtime.h"

#if OMPI_MAJOR_VERSION >= 5

#    include "opal/mca/pmix/pmix-internal.h"
#    include "opal/mca/smsc/base/base.h"

/* Earlier versions lack these, and must still be able to load us for the guard to speak. */
#    pragma weak mca_smsc
#    pragma weak opal_smsc_base_framework

static commpath_value_t convert(commpath_pool_t *pool, const pmix_value_t *found)
{
    commpath_value_t value = {.found = true, .number = -1};

    if (PMIX_BYTE_OBJECT == found->type && found->data.bo.size > 0) {
        commpath_append_bytes(pool, &value.bytes, found->data.bo.bytes, found->data.bo.size);
    } else if (PMIX_STRING == found->type && NULL != found->data.string) {
        commpath_append(pool, &value.bytes, "%s", found->data.string);
    } else if (PMIX_UINT32 == found->type) {
        value.number = found->data.uint32;
    }
    return value;
}

commpath_value_t commpath_runtime_get(commpath_pool_t *pool, opal_process_name_t owner,
                                      const char *key, commpath_asking_t asking)
{
    /*
     * Asked plainly for a key that is not there yet, PRRTE sleeps two seconds before it looks
     * again. A refresh is answered at once, but never finds a rank on the same host.
     */
    static const char *const flags[] = {[COMMPATH_KNOWN_ALREADY] = PMIX_OPTIONAL,
                                        [COMMPATH_LOCAL_NOW] = PMIX_IMMEDIATE,
                                        [COMMPATH_REMOTE_NOW] = PMIX_GET_REFRESH_CACHE};
    commpath_value_t value = {.number = -1};
    pmix_value_t *found = NULL;
    pmix_info_t directive;
    pmix_proc_t proc;
    bool yes = true;
    int second = 1;

    OPAL_PMIX_CONVERT_NAME(&proc, &owner);
    if (COMMPATH_LOCAL_SOON == asking) {
        PMIX_INFO_LOAD(&directive, PMIX_TIMEOUT, &second, PMIX_INT);
    } else {
        PMIX_INFO_LOAD(&directive, flags[asking], &yes, PMIX_BOOL);
    }
    if (PMIX_SUCCESS == PMIx_Get(&proc, key, &directive, 1, &found) && NULL != found) {
        value = convert(pool, found);
        PMIX_VALUE_RELEASE(found);
    }
    PMIX_INFO_DESTRUCT(&directive);
    return value;
}

bool commpath_runtime_put(const char *key, const void *bytes, size_t size, bool host_only)
{
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT, .data.bo = {(char *) bytes, size}};

    return PMIX_SUCCESS == PMIx_Put(host_only ? PMIX_LOCAL : PMIX_GLOBAL, key, &value)
           && PMIX_SUCCESS == PMIx_Commit();
}

/* Selection leaves the winner first in the framework's list. */
const char *commpath_runtime_single_copy(commpath_pool_t *pool)
{
    opal_list_t *components = &opal_smsc_base_framework.framework_components;

    if (NULL == mca_smsc || opal_list_is_empty(components)) {
        return "none";
    }
    const mca_base_component_list_item_t *first = (void *) opal_list_get_first(components);
    return commpath_strdup(pool, first->cli_component->mca_component_name);
}

#endif
