AM_CPPFLAGS = $(COMMPATH_CPPFLAGS) $(OMPI_CPPFLAGS)
AM_CFLAGS = $(COMMPATH_CFLAGS)

sources = \
    alone.c \
    alone.h \
    compat/guard.c \
    compat/guard.h \
    compat/pending.c \
    compat/pending.h \
    compat/runtime.h \
    compat/runtime_v4.c \
    compat/runtime_v5.c \
    compat/sessions.c \
    compat/sessions.h \
    compat/stock_table.c \
    compat/stock_table.h \
    compat/tcp_layout.h \
    describe/describe.c \
    describe/describe.h \
    describe/losers.c \
    describe/settings.c \
    describe/sources.c \
    describe/variables.c \
    describe/variables.h \
    gather/at_finalize.c \
    gather/at_init.c \
    gather/census.c \
    gather/census.h \
    gather/mail.c \
    gather/mail.h \
    gather/tree.c \
    gather/tree.h \
    hook_commpath_component.c \
    job.c \
    job.h \
    options.c \
    options.h \
    output.c \
    output.h \
    require.c \
    require.h \
    session.h \
    stacks/btl/btl.c \
    stacks/btl/btl.h \
    stacks/btl/hooks.c \
    stacks/btl/lanes.c \
    stacks/btl/ofi.c \
    stacks/btl/openib.c \
    stacks/btl/shared_memory.c \
    stacks/btl/tcp.c \
    stacks/btl/uct.c \
    stacks/bypass.c \
    stacks/bypass.h \
    stacks/cm.c \
    stacks/counters.c \
    stacks/counters.h \
    stacks/counting.c \
    stacks/counting.h \
    stacks/libfabric.c \
    stacks/libfabric.h \
    stacks/ob1.c \
    stacks/pml_hooks.c \
    stacks/pml_hooks.h \
    stacks/stack.c \
    stacks/stack.h \
    stacks/ucx.c \
    stall/peer.c \
    stall/peer.h \
    stall/saved_trial.c \
    stall/saved_trial.h \
    stall/watchdog.c \
    stall/watchdog.h

component_LTLIBRARIES = mca_hook_commpath.la
mca_hook_commpath_la_SOURCES = $(sources)

# libmpi alone is named: it brings in the rest, and has one soname from 4.1 to 5.0. With lazy
# binding, a build for the wrong version then loads far enough for the guard to say so. It is
# never unloaded, since recycled requests and unanswered PMIx calls still point into it.
mca_hook_commpath_la_LIBADD = $(top_builddir)/opal/mca/common/commpath/libcommpath.la $(OMPI_LIBS)
mca_hook_commpath_la_LDFLAGS = -module -avoid-version -Wl,-z,lazy -Wl,-z,nodelete

expose = $(top_srcdir)/contrib/expose-components

# Open MPI opens every file in the folder that is named like a component.
install-data-hook:
	rm -f '$(DESTDIR)$(componentdir)/mca_hook_commpath.la'
	$(expose) on '$(DESTDIR)$(PMIX_PARAMS_FILE)' '$(PMIX_COMPONENT_PATH)'

uninstall-hook:
	rm -f '$(DESTDIR)$(componentdir)/mca_hook_commpath.so'
	$(expose) off '$(DESTDIR)$(PMIX_PARAMS_FILE)' '$(PMIX_COMPONENT_PATH)'
