"""A Spack recipe, for `spack dev-build commpath@main` in a checkout."""

from typing import List

from spack.package import *
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Commpath(AutotoolsPackage):
    """Reports how the ranks of an Open MPI job reach each other."""

    has_code = False
    license("BSD-3-Clause")
    version("main")

    depends_on("c", type="build")
    for tool in ("autoconf", "automake", "libtool", "pkgconfig"):
        depends_on(tool, type="build")
    for library in ("openmpi@3.1:", "hwloc", "jansson", "libevent", "pmix"):
        depends_on(library)

    def autoreconf(self, spec: Spec, prefix: Prefix) -> None:
        Executable("./autogen.sh")()

    def configure_args(self) -> List[str]:
        # Spack's Open MPI has no internal headers, so its source is staged again.
        openmpi = self.spec["openmpi"]
        openmpi.package.do_stage()
        return [f"--with-ompi={openmpi.prefix}", f"--with-ompi-src={openmpi.package.stage.source_path}"]

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        for note in find(self.prefix.lib, "built-for"):
            with open(note, encoding="utf-8") as file:
                component, own_path, pmix_path = file.read().split("\n")[3:6]
            # Ours goes last, as Open MPI 4 stops at the first folder that is missing.
            env.set("OMPI_MCA_mca_base_component_path", f"{own_path}:{component}")
            if pmix_path:
                env.set("PMIX_MCA_mca_base_component_path", pmix_path)
