ACLOCAL_AMFLAGS = -I config/aux -I config
SUBDIRS = opal/mca/common/commpath ompi/mca/hook/commpath ompi/tools/commpath test
EXTRA_DIST = autogen.sh CHANGELOG.md LICENSE README.md contrib docs .clang-format .clang-tidy \
    config/layout_probe.c config/make-ompi-headers

# Measures the installed build; see docs/performance.md.
bench: install
	$(MAKE) -C test bench

.PHONY: bench
