AC_PREREQ([2.69])
AC_INIT([commpath], [0.1.0])
AC_CONFIG_SRCDIR([ompi/mca/hook/commpath/hook_commpath_component.c])
AC_CONFIG_AUX_DIR([config/aux])
AC_CONFIG_MACRO_DIRS([config/aux config])
AM_INIT_AUTOMAKE([foreign subdir-objects no-define tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

COMMPATH_FIND_OMPI
COMMPATH_CHECK_OMPI_HEADERS
COMMPATH_CHOOSE_COMPONENT_DIR

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [],
    [AC_MSG_ERROR([the commpath command needs jansson (libjansson-dev, or jansson-devel)])])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
COMMPATH_CFLAGS="-std=gnu11 -Wall -Wextra -fvisibility=hidden -fno-strict-aliasing"
AS_IF([test "$enable_werror" = yes], [COMMPATH_CFLAGS="$COMMPATH_CFLAGS -Werror"])
AC_SUBST([COMMPATH_CFLAGS])
AC_SUBST([COMMPATH_VERSION], [$PACKAGE_VERSION])
AC_SUBST([COMMPATH_CPPFLAGS], ['-D_GNU_SOURCE -I$(top_srcdir)'])

AC_CONFIG_FILES([Makefile
                 opal/mca/common/commpath/Makefile
                 ompi/mca/hook/commpath/Makefile
                 ompi/tools/commpath/Makefile
                 test/Makefile])
AC_OUTPUT

eval "eval shown_dir=\"$componentdir\""
AC_MSG_NOTICE([commpath for Open MPI $OMPI_VERSION will be installed in $shown_dir])
AS_IF([test "$commpath_needs_env" = yes],
      [AC_MSG_NOTICE([after make install, run: eval "\$($prefix/bin/commpath env)"])])
