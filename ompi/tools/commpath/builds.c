#include "ompi/tools/commpath/builds.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "installed.h"
#include "ompi/tools/commpath/child.h"
#include "opal/mca/common/commpath/host/sysfs.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/print.h"

#define BANNER "Open MPI v"

typedef COMMPATH_LIST(commpath_build_t) builds_t;

static builds_t read_builds(commpath_pool_t *pool)
{
    commpath_strings_t names = commpath_read_folder(pool, COMMPATH_BUILDS_DIR);
    builds_t builds = {0};

    COMMPATH_EACH (name, names) {
        commpath_buffer_t note = commpath_read_file(
            pool, commpath_format(pool, COMMPATH_BUILDS_DIR "/%s/built-for", *name));
        commpath_strings_t lines = commpath_split(pool, note.items, "\n");
        if (lines.count >= 5) {
            const char **line = lines.items;
            COMMPATH_ADD(pool, builds,
                         ((commpath_build_t){line[0], line[1], line[2], line[3], line[4],
                                             lines.count > 5 ? line[5] : NULL}));
        }
    }
    return builds;
}

static const char *folder_of_mpirun(commpath_pool_t *pool)
{
    commpath_strings_t folders = commpath_split(pool, getenv("PATH"), ":");

    COMMPATH_EACH (folder, folders) {
        if (0 == access(commpath_phrase(pool, "%s/mpirun", *folder), X_OK)) {
            return *folder;
        }
    }
    return NULL;
}

static const char *version_in(commpath_pool_t *pool, const char *folder)
{
    commpath_strings_t arguments = {0};
    commpath_buffer_t output = {0};

    COMMPATH_ADD(pool, arguments, commpath_format(pool, "%s/ompi_info", folder));
    COMMPATH_ADD(pool, arguments, "--version");
    commpath_run_child(pool, arguments, 30, &output);
    const char *banner = strstr(commpath_buffer_text(&output), BANNER);
    return NULL == banner ? NULL
                          : commpath_strndup(pool, banner + strlen(BANNER),
                                             strcspn(banner + strlen(BANNER), " \n"));
}

/* A build serves its whole release series, and best the very install that it was made for. */
static int fitness(const commpath_build_t *build, const char *folder, const char *version)
{
    const char *last_dot = strrchr(build->version, '.');
    char ours[PATH_MAX];
    char theirs[PATH_MAX];

    if (NULL == version || NULL == last_dot
        || 0 != strncmp(version, build->version, (size_t) (last_dot - build->version) + 1)) {
        return 0;
    }
    bool same_place = commpath_same(realpath(build->bin_dir, ours),
                                    commpath_or(realpath(folder, theirs), ""));
    return 1 + commpath_same(version, build->version) + 2 * same_place;
}

bool commpath_build_in_use(commpath_pool_t *pool, commpath_build_t *build, commpath_error_t *error)
{
    builds_t builds = read_builds(pool);
    const char *folder = folder_of_mpirun(pool);
    const char *version = NULL == folder ? NULL : version_in(pool, folder);
    commpath_strings_t known = {0};
    int best = 0;

    COMMPATH_EACH (other, builds) {
        int fit = NULL == folder ? 1 == builds.count : fitness(other, folder, version);
        *build = fit > best ? *other : *build;
        best = COMMPATH_MAX(best, fit);
        COMMPATH_ADD(pool, known, commpath_phrase(pool, "%s (%s)", other->version, other->bin_dir));
    }
    if (0 == builds.count) {
        return commpath_fail(error,
                             "no build of the component is installed in " COMMPATH_BUILDS_DIR);
    }
    return best > 0
           || commpath_fail(error,
                            "wrong version: %s, but commpath was built for Open MPI %s. Build it "
                            "for this one too; builds can share a prefix",
                            NULL == folder
                                ? "no mpirun is on PATH"
                                : commpath_phrase(pool, "%s/mpirun is %s%s", folder,
                                                  NULL == version ? "not Open MPI's" : "Open MPI ",
                                                  commpath_or(version, "")),
                            commpath_join(pool, known, ", "));
}

/* Opened, not linked, so that one command serves every build and starts without loading MPI. */
bool commpath_run_as_rank(commpath_pool_t *pool)
{
    commpath_build_t build = {0};
    commpath_error_t error;

    if (!commpath_build_in_use(pool, &build, &error)) {
        commpath_complain("%s", error.text);
        return false;
    }
    void *library = dlopen(build.library, RTLD_LAZY | RTLD_GLOBAL);
    int (*init)(int *, char ***) = NULL == library ? NULL : dlsym(library, "MPI_Init");
    int (*finalize)(void) = NULL == init ? NULL : dlsym(library, "MPI_Finalize");
    if (NULL == finalize) {
        commpath_complain("cannot load Open MPI: %s", dlerror());
        return false;
    }
    return 0 == init(NULL, NULL) && 0 == finalize();
}
