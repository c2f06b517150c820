dnl The component needs Linux. Only the command needs jansson.
AC_DEFUN([MCA_ompi_hook_commpath_CONFIG], [
    AC_CONFIG_FILES([ompi/mca/hook/commpath/Makefile])
    AC_SUBST([COMMPATH_VERSION], [@VERSION@])

    AC_CHECK_HEADER([jansson.h], [AC_CHECK_LIB([jansson], [json_sprintf], [hook_commpath_jansson=yes])])
    AM_CONDITIONAL([COMMPATH_HAVE_JANSSON], [test "$hook_commpath_jansson" = yes])

    AC_CHECK_HEADER([linux/inet_diag.h], [$1], [$2])
])
