# Debian's packages.

make_deb() {
    need_packages "${deb_packages[@]}"
    build "$root/build"
    pack "$root/build"
}
