dnl Finds or makes Open MPI's internal headers, and checks them against the installed library.

AC_DEFUN([COMMPATH_FIND_OMPI_SOURCE], [
    AC_ARG_WITH([ompi-src],
        [AS_HELP_STRING([--with-ompi-src=PATH],
            [Open MPI's source tarball or folder, for internal headers that the install lacks])])
    ompi_src=$with_ompi_src
    AS_IF([test -f "$ompi_src"], [
        rm -rf ompi-source && mkdir ompi-source
        tar -xf "$ompi_src" -C ompi-source --strip-components 1 ||
            AC_MSG_ERROR([--with-ompi-src: cannot unpack '$ompi_src'])
        ompi_src=ompi-source])
    AS_IF([test -n "$ompi_src"], [
        AS_IF([test ! -f "$ompi_src/ompi/mca/hook/hook.h"],
              [AC_MSG_ERROR([--with-ompi-src: '$with_ompi_src' is not Open MPI's source])])
        ompi_src=`cd "$ompi_src" && pwd`
        AC_SUBST([COMMPATH_SOURCE_OPTION], [--with-ompi-src=$ompi_src])
        ompi_src_series=`sed -n 's/^major=//p; s/^minor=/./p' "$ompi_src/VERSION" | tr -d '\n'`
        AS_CASE([$OMPI_VERSION], ["$ompi_src_series".*], [],
                [AC_MSG_ERROR([--with-ompi-src is Open MPI $ompi_src_series, not $OMPI_VERSION])])])
])

dnl Runs config/layout_probe.c with the argument, leaving what it says in commpath_probed.
AC_DEFUN([COMMPATH_PROBE], [
    commpath_probed=`$CC -D_GNU_SOURCE -I"$srcdir" $OMPI_CPPFLAGS $CPPFLAGS $CFLAGS -o conftest \
                         "$srcdir/config/layout_probe.c" $LDFLAGS $OMPI_LIBS -ldl \
                         -Wl,-rpath,"$ompi_libdir",--allow-shlib-undefined 2>&1 && ./conftest $1 2>&1`])

dnl Each framework that wants a slot in a process takes the next: the BML first, the PML last.
AC_DEFUN([COMMPATH_MAKE_OMPI_HEADERS], [
    AC_MSG_NOTICE([making Open MPI's generated headers, which takes a minute or two])
    commpath_flags=`"$srcdir/config/make-ompi-headers" "$OMPI_INFO" "$ompi_src" ompi-headers` ||
        AC_MSG_ERROR([Open MPI's configure failed; see ompi-headers/configure.log])
    OMPI_CPPFLAGS="$OMPI_CPPFLAGS $commpath_flags"
    COMMPATH_PROBE([slots]) && sed -i "/^#define OMPI_PROC_ENDPOINT_TAG_/d
        /^#define OPAL_CONFIG_H/a\\
#define OMPI_PROC_ENDPOINT_TAG_BML 0\\
#define OMPI_PROC_ENDPOINT_TAG_PML ($commpath_probed - 1)\\
#define OMPI_PROC_ENDPOINT_TAG_MAX $commpath_probed" ompi-headers/opal/include/opal_config.h
])

AC_DEFUN([COMMPATH_COMPILE_OMPI_HEADERS], [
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
             [*_config.h* | *opal/* | *ompi/*], [commpath_cure="This Open MPI was installed without
all of them. Get the source of $OMPI_VERSION (on Debian: apt-get source openmpi) and give
--with-ompi-src=PATH, where PATH is the tarball or its folder."],
             [commpath_cure="They need the development files of PMIx, hwloc and libevent."])
         AC_MSG_ERROR([Open MPI's internal headers do not compile: $commpath_first_error
$commpath_cure])])
    CPPFLAGS=$commpath_saved_cppflags
])

AC_DEFUN([COMMPATH_CHECK_OMPI_HEADERS], [
    COMMPATH_FIND_OMPI_SOURCE
    OMPI_CPPFLAGS=
    ompi_has_config=no
    for dir in "$ompi_incdir" "$ompi_incdir/openmpi" `"$MPICC" --showme:incdirs`; do
        dnl Naming a standard folder would upset the compiler's own search order.
        AS_CASE([$dir], [/usr/include], [], [OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $dir"])
        test ! -f "$dir/opal_config.h" || ompi_has_config=yes
    done
    AS_IF([test -n "$ompi_src"], [
        for dir in "$ompi_src" "$ompi_src"/*/include; do
            OMPI_CPPFLAGS="$OMPI_CPPFLAGS -idirafter $dir"
        done
        dnl A source folder that is already configured is taken for the one that was installed.
        AS_IF([test $ompi_has_config = no && test ! -f "$ompi_src/config.status"],
              [COMMPATH_MAKE_OMPI_HEADERS])])
    for dir in `$PKG_CONFIG --cflags-only-I pmix 2>/dev/null | sed 's/-I//g'`; do
        OMPI_CPPFLAGS="$OMPI_CPPFLAGS -idirafter $dir"
    done
    AC_SUBST([OMPI_CPPFLAGS])
    COMMPATH_COMPILE_OMPI_HEADERS

    AS_IF([test "$cross_compiling" != yes], [
        AC_MSG_CHECKING([that they fit the installed library])
        COMMPATH_PROBE || AC_MSG_ERROR([a component built with these headers would not run:
$commpath_probed])
        AC_MSG_RESULT([yes])])
])
