# rpmbuild -tb commpath-VERSION.tar.gz --define 'ompi_src /path/to/openmpi-X.Y.Z.tar.bz2'
%{!?ompi_prefix: %global ompi_prefix %{_libdir}/openmpi}

Name:           commpath
Version:        0.1.0
Release:        1%{?dist}
Summary:        Report of how the ranks of an Open MPI job reach each other
License:        BSD-3-Clause
Source0:        %{name}-%{version}.tar.gz
BuildRequires:  gcc make pkgconfig openmpi-devel pmix-devel hwloc-devel libevent-devel jansson-devel
Requires:       openmpi

%description
An Open MPI component that prints each peer's transport, device and port and
the bytes really sent, and names what is wrong and the option that fixes it.

%prep
%autosetup

%build
%configure --enable-for-everyone --with-ompi=%{ompi_prefix} %{?ompi_src:--with-ompi-src=%{ompi_src}}
%make_build

%install
%make_install
find %{buildroot} -name mca_hook_commpath.so -printf '/%%P\n' >component.list

%files -f component.list
%license LICENSE
%{_bindir}/commpath
%{_libdir}/commpath
%{_datadir}/bash-completion/completions/commpath
%{_docdir}/commpath
%{_mandir}/man1/commpath.1*
%{_mandir}/man7/mca_hook_commpath.7*
