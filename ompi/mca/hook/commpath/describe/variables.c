#include "ompi/mca/hook/commpath/describe/variables.h"

#include <stdlib.h>
#include <string.h>

#include "opal/constants.h"

const mca_base_var_t *commpath_variable_at(int index)
{
    const mca_base_var_t *variable = NULL;
    return OPAL_SUCCESS == mca_base_var_get(index, &variable) ? variable : NULL;
}

const mca_base_var_t *commpath_variable_find(const char *name)
{
    int index;
    return OPAL_SUCCESS == mca_base_var_find_by_name(name, &index) ? commpath_variable_at(index)
                                                                   : NULL;
}

const char *commpath_variable_text(commpath_pool_t *pool, const mca_base_var_t *variable)
{
    const mca_base_var_enum_t *words = NULL == variable ? NULL : variable->mbv_enumerator;
    char *word = NULL;

    if (NULL == variable || NULL == variable->mbv_storage) {
        return NULL;
    }
    if (MCA_BASE_VAR_TYPE_STRING == variable->mbv_type) {
        return commpath_strdup(pool, variable->mbv_storage->stringval);
    }
    if (MCA_BASE_VAR_TYPE_INT != variable->mbv_type) {
        return NULL;
    }
    /* The storage is an int, and not aligned as the union would be. */
    int number = *(const int *) (const void *) variable->mbv_storage;
    if (NULL == words
        || OPAL_SUCCESS != words->string_from_value((mca_base_var_enum_t *) words, number, &word)) {
        return commpath_format(pool, "%d", number);
    }
    const char *text = commpath_strdup(pool, word);
    free(word);
    return text;
}

const char *commpath_variable_stored_at(const void *storage)
{
    const char *longest = NULL;

    for (int i = 0, count = mca_base_var_get_count(); i < count; i++) {
        const mca_base_var_t *variable = commpath_variable_at(i);
        if (NULL != variable && (const void *) variable->mbv_storage == storage
            && (NULL == longest || strlen(variable->mbv_full_name) > strlen(longest))) {
            longest = variable->mbv_full_name;
        }
    }
    return longest;
}
