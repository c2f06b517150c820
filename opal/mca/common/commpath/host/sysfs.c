#include "opal/mca/common/commpath/host/sysfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

commpath_buffer_t commpath_read_file(commpath_pool_t *pool, const char *path)
{
    commpath_buffer_t content = {0};
    int fd = NULL == path ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    char chunk[4096];

    if (fd < 0) {
        return content;
    }
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0;) {
        commpath_append_bytes(pool, &content, chunk, (size_t) size);
    }
    close(fd);
    return content;
}

static const char *path_of(commpath_pool_t *pool, const char *folder, const char *name)
{
    return NULL == folder ? NULL : commpath_format(pool, "%s/%s", folder, name);
}

const char *commpath_read_line(commpath_pool_t *pool, const char *folder, const char *name)
{
    commpath_buffer_t content = commpath_read_file(pool, path_of(pool, folder, name));

    if (0 == content.count) {
        return NULL;
    }
    content.items[strcspn(content.items, "\n")] = '\0';
    return content.items;
}

int64_t commpath_read_number(commpath_pool_t *pool, const char *folder, const char *name)
{
    return commpath_parse_number(commpath_read_line(pool, folder, name), INT64_MAX);
}

const char *commpath_read_link(commpath_pool_t *pool, const char *folder, const char *name)
{
    const char *path = path_of(pool, folder, name);
    char target[PATH_MAX];
    ssize_t length = NULL == path ? -1 : readlink(path, target, sizeof(target));

    return length < 0 ? NULL : commpath_strndup(pool, target, (size_t) length);
}

commpath_strings_t commpath_read_folder(commpath_pool_t *pool, const char *folder)
{
    commpath_strings_t names = {0};
    DIR *listing = NULL == folder ? NULL : opendir(folder);

    if (NULL == listing) {
        return names;
    }
    for (const struct dirent *entry; NULL != (entry = readdir(listing));) {
        const char *name = '.' == entry->d_name[0] ? NULL : commpath_strdup(pool, entry->d_name);
        if (NULL != name) {
            COMMPATH_ADD(pool, names, name);
        }
    }
    closedir(listing);
    commpath_strings_sort(&names);
    return names;
}
