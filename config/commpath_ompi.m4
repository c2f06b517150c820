dnl Finds the installed Open MPI, and the folder to install the component in.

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
    AS_CASE([$OMPI_VERSION], [3.1.* | 4.[[01]].* | 5.0.* | 6.*], [],
            [AC_MSG_ERROR([commpath supports Open MPI 3.1 to 6, not '$OMPI_VERSION'])])

    ompi_incdir=`commpath_fact path:incdir`
    ompi_pkglibdir=`commpath_fact path:pkglibdir`
    ompi_libdir=`commpath_fact path:libdir`
    OMPI_LIBS="-L$ompi_libdir -lmpi"
    OMPI_COMPONENT_PATH=`commpath_fact mca:mca:base:param:mca_base_component_path:value |
                         sed 's|:[[^:]]*/\.openmpi/components||'`
    : "${OMPI_COMPONENT_PATH:=$ompi_pkglibdir}"
    OMPI_BIN_DIR=`dirname "$OMPI_INFO"`
    OMPI_LIBRARY=`readlink -f "$ompi_libdir/libmpi.so" | sed 's/\(\.so\.[[0-9]]*\).*/\1/'`
    COMMPATH_BUILD_NAME=openmpi-$OMPI_VERSION-`echo "$ompi_pkglibdir" | cksum | cut -d' ' -f1`
    AC_SUBST([COMMPATH_BUILD_NAME])
    AC_SUBST([OMPI_BIN_DIR])
    AC_SUBST([OMPI_LIBRARY])
    AC_SUBST([OMPI_VERSION])
    AC_SUBST([OMPI_LIBS])
    AC_SUBST([OMPI_COMPONENT_PATH])
])

AC_DEFUN([COMMPATH_CHOOSE_COMPONENT_DIR], [
    dnl From 5.0 the component path is shared with PMIx; see "commpath env".
    PMIX_COMPONENT_PATH=
    AS_CASE([$OMPI_VERSION], [[[34]].*], [], [
        pmix_libdir=`$PKG_CONFIG --variable=libdir pmix 2>/dev/null`
        : "${pmix_libdir:=`commpath_fact path:libdir`}"
        PMIX_COMPONENT_PATH=$pmix_libdir/pmix])
    AC_SUBST([PMIX_COMPONENT_PATH])

    PMIX_PARAMS_FILE=
    AC_ARG_ENABLE([for-everyone], [AS_HELP_STRING([--enable-for-everyone],
        [put the component in Open MPI's own folder @<:@yes, unless --prefix is given@:>@])],
        [], [AS_IF([test "$prefix" = NONE], [enable_for_everyone=yes])])
    AS_IF([test "$enable_for_everyone" = yes], [
        componentdir=$ompi_pkglibdir
        AS_IF([test -n "$PMIX_COMPONENT_PATH"],
              [PMIX_PARAMS_FILE=`dirname "$pmix_libdir"`/share/pmix-mca-params.conf])],
        [componentdir='${libdir}/commpath/'$COMMPATH_BUILD_NAME commpath_needs_env=yes])
    AC_SUBST([PMIX_PARAMS_FILE])
    AC_SUBST([componentdir])
])
