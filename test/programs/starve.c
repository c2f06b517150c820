/*
 * A library to preload. It fails the STARVE_AT'th allocation that commpath's component makes in the
 * rank STARVE_RANK, and then creates the file STARVE_MARK.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* NOLINTBEGIN(*reserved-identifier,cert-dcl*,*inconsistent-declaration*): glibc's own names */
void *__libc_malloc(size_t size);
void *__libc_realloc(void *memory, size_t size);

static bool starves(void *caller)
{
    static long seen;
    struct dl_find_object object;
    const char *rank = getenv("PMIX_RANK");
    const char *victim = getenv("STARVE_RANK");
    const char *at = getenv("STARVE_AT");
    const char *mark = getenv("STARVE_MARK");

    if (NULL == rank || NULL == victim || NULL == at || NULL == mark || 0 != strcmp(rank, victim)
        || 0 != _dl_find_object(caller, &object)
        || NULL == strstr(object.dlfo_link_map->l_name, "mca_hook_commpath")
        || ++seen != strtol(at, NULL, 10)) {
        return false;
    }
    close(creat(mark, 0600));
    errno = ENOMEM;
    return true;
}

EXPORTED void *malloc(size_t size)
{
    return starves(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

EXPORTED void *realloc(void *memory, size_t size)
{
    return starves(__builtin_return_address(0)) ? NULL : __libc_realloc(memory, size);
}

EXPORTED FILE *open_memstream(char **text, size_t *size)
{
    FILE *(*real)(char **, size_t *) = dlsym(RTLD_NEXT, "open_memstream");

    return starves(__builtin_return_address(0)) ? NULL : real(text, size);
}
/* NOLINTEND(*reserved-identifier,cert-dcl*,*inconsistent-declaration*) */
