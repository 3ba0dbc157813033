# The Python package.

make_wheel() {
    need_packages "${python_packages[@]}"
    build "$root/build"
    need_python pip
    # With the compiler and the warnings of build/, a cache of objects serves both.
    CC=${CC:-cc} "$python" -m pip wheel -q --disable-pip-version-check --no-deps -w "$packages" "$root" \
        --config-settings=cmake.define.CLAVE_WARNINGS_AS_ERRORS="${CI:-OFF}" >&2
}
