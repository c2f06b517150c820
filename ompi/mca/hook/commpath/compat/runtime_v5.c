/* From 5.0, Open MPI calls PMIx directly, and so do we. */
#include "ompi/mca/hook/commpath/compat/runtime.h"

#if OMPI_MAJOR_VERSION >= 5

#    include <unistd.h>

#    include "ompi/mca/hook/commpath/compat/pending.h"
#    include "ompi/proc/proc.h"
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

typedef struct {
    pmix_proc_t owner;
    pmix_key_t key;
    pmix_info_t directive; /* it owns no memory */
} question_t;

static void word(question_t *question, opal_process_name_t owner, const char *key,
                 commpath_asking_t asking)
{
    /*
     * Asked plainly for a key that is not there yet, PRRTE sleeps two seconds before it looks
     * again. A refresh is answered at once, but never finds a rank on the same host.
     */
    const char *flag = COMMPATH_KNOWN_ALREADY == asking    ? PMIX_OPTIONAL
                       : asking <= COMMPATH_LOCAL_IF_THERE ? PMIX_IMMEDIATE
                                                           : PMIX_GET_REFRESH_CACHE;

    OPAL_PMIX_CONVERT_NAME(&question->owner, &owner);
    snprintf(question->key, sizeof(question->key), "%s", key);
    if (COMMPATH_LOCAL_SOON == asking) {
        PMIx_Info_load(&question->directive, PMIX_TIMEOUT, &(int){1}, PMIX_INT);
    } else {
        PMIx_Info_load(&question->directive, flag, &(bool){true}, PMIX_BOOL);
    }
}

static void on_answer(pmix_status_t status, pmix_value_t *found, void *context)
{
    commpath_pending_t *pending = context;

    if (PMIX_SUCCESS == status && NULL != found) {
        pending->value = convert(&pending->pool, found);
    }
    commpath_pending_finish(pending);
}

commpath_pending_t *commpath_runtime_ask(opal_process_name_t owner, const char *key,
                                         commpath_asking_t asking)
{
    commpath_pending_t *pending = commpath_pending_new();

    if (NULL == pending) {
        return NULL;
    }
    question_t *question = commpath_alloc(&pending->pool, 1, sizeof(*question));
    if (NULL != question) {
        word(question, owner, key, asking);
    }
    if (NULL == question
        || PMIX_SUCCESS
               != PMIx_Get_nb(&question->owner, question->key, &question->directive, 1, on_answer,
                              pending)) {
        commpath_pending_finish(pending);
    }
    return pending;
}

commpath_value_t commpath_runtime_get(commpath_pool_t *pool, opal_process_name_t owner,
                                      const char *key, commpath_asking_t asking)
{
    commpath_value_t value = {.number = -1};
    pmix_value_t *found = NULL;
    question_t question;

    if (COMMPATH_REMOTE_IF_THERE == asking || COMMPATH_LOCAL_IF_THERE == asking) {
        return commpath_pending_wait(pool, commpath_runtime_ask(owner, key, asking));
    }
    word(&question, owner, key, asking);
    if (PMIX_SUCCESS == PMIx_Get(&question.owner, key, &question.directive, 1, &found)
        && NULL != found) {
        value = convert(pool, found);
        PMIX_VALUE_RELEASE(found);
    }
    return value;
}

bool commpath_runtime_is_pmix(void)
{
    return true;
}

bool commpath_runtime_put(const char *key, const void *bytes, size_t size, bool host_only)
{
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT, .data.bo = {(char *) bytes, size}};

    return PMIX_SUCCESS == PMIx_Put(host_only ? PMIX_LOCAL : PMIX_GLOBAL, key, &value)
           && PMIX_SUCCESS == PMIx_Commit();
}

/* Open MPI hears of it while it progresses, and then makes a proc if there was none. */
bool commpath_runtime_has_failed(opal_process_name_t name)
{
    const ompi_proc_t *proc = (ompi_proc_t *) ompi_proc_lookup(name);

    return NULL != proc && !proc->proc_active;
}

void commpath_runtime_abort(int status)
{
    PMIx_Abort(status, "stopped by hook_commpath_require", NULL, 0);
    _exit(status);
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
