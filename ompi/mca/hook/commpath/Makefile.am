AM_CPPFLAGS = $(COMMPATH_CPPFLAGS) $(OMPI_CPPFLAGS)
AM_CFLAGS = $(COMMPATH_CFLAGS)

include sources.am

component_LTLIBRARIES = mca_hook_commpath.la
mca_hook_commpath_la_SOURCES = $(commpath_hook_sources)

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
