ACLOCAL_AMFLAGS = -I config/aux -I config
SUBDIRS = opal/mca/common/commpath ompi/mca/hook/commpath ompi/tools/commpath test
dist_man_MANS = docs/man/commpath.1 docs/man/mca_hook_commpath.7
dist_doc_DATA = contrib/site-mca-params.conf
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = contrib/completion/commpath

AM_DISTCHECK_CONFIGURE_FLAGS = $(COMMPATH_SOURCE_OPTION)
EXTRA_DIST = autogen.sh CHANGELOG.md LICENSE README.md contrib docs .clang-format .clang-tidy \
    config/layout_probe.c config/make-ompi-headers

# Measures the installed build; see docs/performance.md.
bench: install
	$(MAKE) -C test bench

.PHONY: bench
