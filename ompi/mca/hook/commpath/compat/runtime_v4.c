/* Up to 4.1, PMIx is reached through the opal_pmix table: it may be a private, renamed copy. */
#include "ompi/mca/hook/commpath/compat/runtime.h"

#if OMPI_MAJOR_VERSION < 5

#    include <stdlib.h>
#    include <string.h>
#    include <unistd.h>

#    include "ompi/mca/hook/commpath/compat/pending.h"
#    include "ompi/mca/hook/commpath/describe/variables.h"
#    include "opal/mca/pmix/pmix.h"

/* Later versions lack these, and must still be able to load us for the guard to speak. */
#    pragma weak opal_pmix
#    pragma weak opal_value_t_class
#    pragma weak opal_pmix_pdata_t_class

#    define PUBLIC_KEY_SIZE 96

/* Whether records for other hosts go through mpirun's name server. */
static bool published;

/* A flag, unless `seconds` is given. */
static void add_directive(opal_list_t *list, opal_value_t *directive, const char *key, int seconds)
{
    OBJ_CONSTRUCT(directive, opal_value_t);
    directive->key = (char *) key;
    if (0 == seconds) {
        directive->type = OPAL_BOOL;
        directive->data.flag = true;
    } else {
        directive->type = OPAL_INT;
        directive->data.integer = seconds;
    }
    opal_list_append(list, &directive->super);
}

static commpath_value_t convert(commpath_pool_t *pool, const opal_value_t *found)
{
    commpath_value_t value = {.found = true, .number = -1};

    if (OPAL_BYTE_OBJECT == found->type && found->data.bo.size > 0) {
        commpath_append_bytes(pool, &value.bytes, found->data.bo.bytes,
                              (size_t) found->data.bo.size);
    } else if (OPAL_STRING == found->type && NULL != found->data.string) {
        commpath_append(pool, &value.bytes, "%s", found->data.string);
    } else if (OPAL_UINT32 == found->type) {
        value.number = found->data.uint32;
    }
    return value;
}

static void on_answer(int status, opal_value_t *found, void *context)
{
    commpath_pending_t *pending = context;

    if (OPAL_SUCCESS == status && NULL != found) {
        pending->value = convert(&pending->pool, found);
    }
    commpath_pending_finish(pending);
}

/* Before PMIx 4, mpirun's daemons never see what another host put after MPI_Init's exchange. */
static bool has_stale_cache(void)
{
    const char *version = NULL == opal_pmix.get_version ? NULL : opal_pmix.get_version();

    return NULL == version || strtol(version + strcspn(version, "0123456789"), NULL, 10) < 4;
}

static char *public_key(char name[PUBLIC_KEY_SIZE], opal_process_name_t owner, const char *key)
{
    snprintf(name, PUBLIC_KEY_SIZE, "%s.%u.%u", key, (unsigned) owner.jobid, (unsigned) owner.vpid);
    return name;
}

/* Never destructed: it only borrows the key and the bytes. */
static void lend(opal_value_t *value, const char *key, opal_byte_object_t bytes)
{
    OBJ_CONSTRUCT(value, opal_value_t);
    value->key = (char *) key;
    value->type = OPAL_BYTE_OBJECT;
    value->data.bo = bytes;
}

/* srun has no name server and refuses, but nor has it the stale cache. */
static void publish(const char *key, opal_byte_object_t bytes)
{
    opal_value_t value;
    char name[PUBLIC_KEY_SIZE];
    opal_list_t list;

    OBJ_CONSTRUCT(&list, opal_list_t);
    lend(&value, public_key(name, opal_proc_local_get()->proc_name, key), bytes);
    opal_list_append(&list, &value.super);
    published |= NULL != opal_pmix.publish && OPAL_SUCCESS == opal_pmix.publish(&list);
    opal_list_remove_first(&list);
    OBJ_DESTRUCT(&list);
}

static bool is_published(const char *key, commpath_asking_t asking)
{
    return published && asking >= COMMPATH_REMOTE_NOW
           && commpath_starts_with(key, COMMPATH_KEY_PREFIX);
}

static commpath_value_t look_up(commpath_pool_t *pool, opal_process_name_t owner, const char *key)
{
    commpath_value_t value = {.number = -1};
    char name[PUBLIC_KEY_SIZE];
    opal_pmix_pdata_t wanted;
    opal_list_t list;

    OBJ_CONSTRUCT(&list, opal_list_t);
    OBJ_CONSTRUCT(&wanted, opal_pmix_pdata_t);
    wanted.value.key = public_key(name, owner, key);
    opal_list_append(&list, &wanted.super);
    if (OPAL_SUCCESS == opal_pmix.lookup(&list, NULL) && OPAL_BYTE_OBJECT == wanted.value.type) {
        value = convert(pool, &wanted.value);
    }
    opal_list_remove_first(&list);
    wanted.value.key = NULL;
    OBJ_DESTRUCT(&wanted);
    OBJ_DESTRUCT(&list);
    return value;
}

/* The list holds `directive`, if the asking needs one. */
static void open_directives(opal_list_t *list, opal_value_t *directive, commpath_asking_t asking)
{
    OBJ_CONSTRUCT(list, opal_list_t);
    if (asking <= COMMPATH_LOCAL_IF_THERE) {
        add_directive(list, directive,
                      COMMPATH_KNOWN_ALREADY == asking ? OPAL_PMIX_OPTIONAL : OPAL_PMIX_IMMEDIATE,
                      0);
    } else if (COMMPATH_LOCAL_SOON == asking) {
        /* ORTE answers for a remote rank at once, and prints a banner if a timeout fires. */
        add_directive(list, directive, OPAL_PMIX_TIMEOUT, 1);
    }
}

static void close_directives(opal_list_t *list)
{
    opal_list_remove_first(list);
    OBJ_DESTRUCT(list);
}

commpath_pending_t *commpath_runtime_ask(opal_process_name_t owner, const char *key,
                                         commpath_asking_t asking)
{
    commpath_pending_t *pending = commpath_pending_new();
    opal_value_t directive;
    opal_list_t directives;

    if (NULL != pending && is_published(key, asking)) {
        pending->value = look_up(&pending->pool, owner, key);
        commpath_pending_finish(pending);
        return pending;
    }
    open_directives(&directives, &directive, asking);
    /* PMIx reads the key later, on its own thread. */
    key = NULL == pending ? NULL : commpath_strdup(&pending->pool, key);
    if (NULL != pending
        && (NULL == key
            || OPAL_SUCCESS != opal_pmix.get_nb(&owner, key, &directives, on_answer, pending))) {
        commpath_pending_finish(pending);
    }
    close_directives(&directives);
    return pending;
}

commpath_value_t commpath_runtime_get(commpath_pool_t *pool, opal_process_name_t owner,
                                      const char *key, commpath_asking_t asking)
{
    commpath_value_t value = {.number = -1};
    opal_value_t *found = NULL;
    opal_value_t directive;
    opal_list_t directives;

    if (COMMPATH_REMOTE_IF_THERE == asking || COMMPATH_LOCAL_IF_THERE == asking
        || is_published(key, asking)) {
        return commpath_pending_wait(pool, commpath_runtime_ask(owner, key, asking));
    }
    open_directives(&directives, &directive, asking);
    if (OPAL_SUCCESS == opal_pmix.get(&owner, key, &directives, &found) && NULL != found) {
        value = convert(pool, found);
        OBJ_RELEASE(found);
    }
    close_directives(&directives);
    return value;
}

/* The stand-ins for Slurm's, Cray's and Flux's PMI have no server side. */
bool commpath_runtime_is_pmix(void)
{
    return NULL != opal_pmix.server_init;
}

bool commpath_runtime_put(const char *key, const void *bytes, size_t size, bool host_only)
{
    opal_value_t value;

    lend(&value, key, (opal_byte_object_t){.size = (int32_t) size, .bytes = (uint8_t *) bytes});
    bool stored = OPAL_SUCCESS
                      == opal_pmix.put(host_only ? OPAL_PMIX_LOCAL : OPAL_PMIX_GLOBAL, &value)
                  && OPAL_SUCCESS == opal_pmix.commit();
    if (stored && !host_only && has_stale_cache()) {
        publish(key, value.data.bo);
    }
    return stored;
}

bool commpath_runtime_has_failed(opal_process_name_t name)
{
    (void) name;
    return false;
}

void commpath_runtime_abort(int status)
{
    opal_pmix.abort(status, "stopped by hook_commpath_require", NULL);
    _exit(status);
}

/* vader writes back to this variable whatever it fell back to. */
const char *commpath_runtime_single_copy(commpath_pool_t *pool)
{
    return commpath_variable_text(pool, commpath_variable_find("btl_vader_single_copy_mechanism"));
}

#endif
