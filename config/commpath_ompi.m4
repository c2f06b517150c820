dnl Finds the installed Open MPI, its internal headers, and the folder to install the component in.

AC_DEFUN([COMMPATH_FIND_OMPI], [
    AC_ARG_WITH([ompi],
        [AS_HELP_STRING([--with-ompi=DIR], [the Open MPI to build for @<:@the one on PATH@:>@])],
        [commpath_search=$withval/bin], [commpath_search=$PATH])
    AC_PATH_PROG([OMPI_INFO], [ompi_info], [], [$commpath_search])
    AC_PATH_PROG([MPICC], [mpicc], [], [`dirname "$OMPI_INFO"`])
    AS_IF([test -z "$OMPI_INFO" || test -z "$MPICC"],
          [AC_MSG_ERROR([Open MPI's ompi_info and mpicc were not found. Install Open MPI with its
development files (libopenmpi-dev, or openmpi-devel), or give --with-ompi=DIR.])])

    dnl An earlier "commpath env" must not pass for Open MPI's own component path.
    commpath_facts=`unset OMPI_MCA_mca_base_component_path
                    "$OMPI_INFO" --parsable --path all 2>/dev/null
                    "$OMPI_INFO" --parsable --param mca base --level 9 2>/dev/null`
    commpath_fact() { printf '%s\n' "$commpath_facts" | sed -n "s/^$[]1://p" | sed 's/"//g; 1q'; }

    AC_MSG_CHECKING([Open MPI's version])
    OMPI_VERSION=`"$OMPI_INFO" --version 2>/dev/null | sed -n 's/^Open MPI v//p'`
    AC_MSG_RESULT([$OMPI_VERSION])
    AS_CASE([$OMPI_VERSION], [4.1.* | 5.0.*], [],
            [AC_MSG_ERROR([commpath supports Open MPI 4.1 and 5.0, not '$OMPI_VERSION'])])

    ompi_incdir=`commpath_fact path:incdir`
    ompi_pkglibdir=`commpath_fact path:pkglibdir`
    OMPI_LIBS="-L`commpath_fact path:libdir` -lmpi"
    OMPI_COMPONENT_PATH=`commpath_fact mca:mca:base:param:mca_base_component_path:value |
                         sed 's|:[[^:]]*/\.openmpi/components||'`
    : "${OMPI_COMPONENT_PATH:=$ompi_pkglibdir}"
    AC_SUBST([OMPI_VERSION])
    AC_SUBST([OMPI_LIBS])
    AC_SUBST([OMPI_COMPONENT_PATH])
])

AC_DEFUN([COMMPATH_CHECK_OMPI_HEADERS], [
    AC_ARG_WITH([ompi-src],
        [AS_HELP_STRING([--with-ompi-src=DIR],
                        [Open MPI's source, for internal headers that the install lacks])])

    OMPI_CPPFLAGS=
    for dir in "$ompi_incdir" "$ompi_incdir/openmpi" `"$MPICC" --showme:incdirs` \
               `$PKG_CONFIG --cflags-only-I pmix 2>/dev/null | sed 's/-I//g'`; do
        dnl Naming a standard folder would upset the compiler's own search order.
        AS_CASE([$dir], [/usr/include], [], [OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $dir"])
    done
    AS_IF([test -n "$with_ompi_src"], [
        AS_IF([test ! -f "$with_ompi_src/ompi/mca/hook/hook.h"],
              [AC_MSG_ERROR([--with-ompi-src: '$with_ompi_src' is not an Open MPI source folder])])
        ompi_src=`cd "$with_ompi_src" && pwd`
        ompi_src_series=`sed -n 's/^major=//p; s/^minor=/./p' "$ompi_src/VERSION" | tr -d '\n'`
        AS_CASE([$OMPI_VERSION], ["$ompi_src_series".*], [],
                [AC_MSG_ERROR([--with-ompi-src is Open MPI $ompi_src_series, not $OMPI_VERSION])])
        for dir in "$ompi_src" "$ompi_src/opal/include" "$ompi_src/ompi/include"; do
            OMPI_CPPFLAGS="$OMPI_CPPFLAGS -idirafter $dir"
        done])
    AC_SUBST([OMPI_CPPFLAGS])

    AC_MSG_CHECKING([for Open MPI's internal headers])
    commpath_saved_cppflags=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS -D_GNU_SOURCE $OMPI_CPPFLAGS"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#include "ompi_config.h"
#include "ompi/mca/bml/base/base.h"
#include "ompi/mca/hook/hook.h"
#include "ompi/proc/proc.h"
#include "opal/mca/base/mca_base_vari.h"
        ]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         commpath_first_error=`sed -n 's/.*error: //p' conftest.err | sed 1q`
         AS_CASE([$commpath_first_error],
             [*ompi_config.h*], [commpath_cure="This Open MPI was installed without them. Unpack
the source of $OMPI_VERSION, configure it as 'ompi_info --config' shows (there is no need to run
make), and give --with-ompi-src=DIR."],
             [*opal/* | *ompi/*], [commpath_cure="This Open MPI lacks some of them. Unpack the source
of $OMPI_VERSION (on Debian: apt-get source openmpi) and give --with-ompi-src=DIR."],
             [commpath_cure="They need the development files of PMIx, hwloc and libevent."])
         AC_MSG_ERROR([Open MPI's internal headers do not compile: $commpath_first_error
$commpath_cure])])
    CPPFLAGS=$commpath_saved_cppflags
])

AC_DEFUN([COMMPATH_CHOOSE_COMPONENT_DIR], [
    dnl From 5.0 the component path is shared with PMIx; see "commpath env".
    PMIX_COMPONENT_PATH=
    AS_CASE([$OMPI_VERSION], [4.*], [], [
        pmix_libdir=`$PKG_CONFIG --variable=libdir pmix 2>/dev/null`
        : "${pmix_libdir:=`commpath_fact path:libdir`}"
        PMIX_COMPONENT_PATH=$pmix_libdir/pmix])
    AC_SUBST([PMIX_COMPONENT_PATH])

    PMIX_PARAMS_FILE=
    AS_IF([test "$prefix" = NONE], [
        componentdir=$ompi_pkglibdir
        AS_IF([test -n "$PMIX_COMPONENT_PATH"],
              [PMIX_PARAMS_FILE=`dirname "$pmix_libdir"`/share/pmix-mca-params.conf])],
        [componentdir='${libdir}/commpath' commpath_needs_env=yes])
    AC_SUBST([PMIX_PARAMS_FILE])
    AC_SUBST([componentdir])
])
