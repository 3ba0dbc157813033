# Sourced by the other scripts: installs what is missing, and builds. Says nothing on standard
# output, and nothing at all when there is nothing to do.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Each argument is PACKAGE=TEST: the package is installed unless the shell command TEST succeeds.
need_packages() {
    local missing=() entry as_root=()
    for entry in "$@"; do
        eval "${entry#*=}" >/dev/null 2>&1 || missing+=("${entry%%=*}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalent of these Debian packages: ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq -o DPkg::Lock::Timeout=600 --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Installs conda-forge's packages into a folder, once. The arguments are the folder, the platform and
# the packages.
need_conda_packages() {
    local folder=$1 platform=$2 conda
    shift 2
    [ "$(cat "$folder/.asked" 2>/dev/null)" != "$*" ] || return 0
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [ -n "$conda" ] || { echo "Install micromamba, to get conda-forge's $*" >&2 && return 1; }
    echo "Installing $* for $platform" >&2
    rm -rf "$folder"
    CONDA_SUBDIR=$platform CONDA_OVERRIDE_OSX=13.0 CONDA_OVERRIDE_WIN=10 \
        CONDA_OVERRIDE_GLIBC="${CONDA_OVERRIDE_GLIBC:-2.36}" \
        "$conda" create -q -y -p "$folder" --override-channels -c conda-forge "$@" </dev/null >&2
    echo "$*" >"$folder/.asked"
}

# The arguments are a package's record in conda-meta, and the folder that gets one for its licences.
copy_conda_licences() {
    mkdir -p "$2"
    cp -rT "$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "$1")/info/licenses" \
        "$2/$(basename "${1%-*}")"
}

# apt-get, apart from the system's. Its state is in the folder that is the first argument, which has a
# sources.list.
private_apt() {
    mkdir -p "$1/lists/partial" "$1/archives/partial"
    apt-get -qq -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$1/lists" -o Dir::Cache="$1" -o Debug::NoLocking=1 \
        -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

has_library() {
    PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$1" >/dev/null
}

has_header() {
    echo "#include <$1>" | cc -E -I/usr/local/cuda/include -
}

# What images, sounds, text, tables and large matrices need, as PACKAGE=TEST. The tests start no program, since each run makes them.
optional_packages=(
    'libpng-dev=has_file include/png.h' 'libjpeg-dev=has_file include/jpeglib.h'
    'liblcms2-2=has_file "lib*/*/liblcms2.so.2"'
    'libwebpmux3=has_file "lib*/*/libwebpmux.so.3" || has_file "lib*/libwebpmux.so.3"'
    'libtiff6=has_file "lib*/*/libtiff.so.6" || has_file "lib*/libtiff.so.6"'
    'libsdl2-2.0-0=has_file "lib*/*/libSDL2-2.0.so.0" || has_file "lib*/libSDL2-2.0.so.0"'
    'libharfbuzz0b=has_file "lib*/*/libharfbuzz.so.0" || has_file "lib*/libharfbuzz.so.0"'
    'libfribidi0=has_file "lib*/*/libfribidi.so.0" || has_file "lib*/libfribidi.so.0"'
    'libfreetype-dev=has_file include/freetype2/ft2build.h'
    'libfontconfig-dev=has_file include/fontconfig/fontconfig.h'
    'fonts-dejavu-core=has_file "share/fonts/*/*"'
    'libuchardet0=has_file "lib*/*/libuchardet.so.0" || has_file "lib*/libuchardet.so.0"'
    'libsndfile1=has_file "lib*/*/libsndfile.so.1" || has_file "lib*/libsndfile.so.1"'
    'libzip4=has_file "lib*/*/libzip.so.[45]" || has_file "lib*/libzip.so.[45]"'
    'libopenblas0-pthread=has_file "lib*/*/libopenblas.so.0" || has_file "lib*/libopenblas.so.0"'
)

# What users' own kernels need. Formulas do without.
driver_packages=(
    'ocl-icd-libopencl1=has_library libOpenCL.so.1'
    'pocl-opencl-icd=ls /etc/OpenCL/vendors/*.icd || has_library libnvidia-opencl.so.1'
)

# What `clave view` loads at run time.
display_packages=(
    'libglfw3=has_library libglfw.so.3' 'libgl1=has_library libGL.so.1'
    'libegl1=has_library libEGL.so.1'
    'libgl1-mesa-dri=has_file "lib*/*/dri/swrast_dri.so" || has_library libEGL_nvidia.so'
)

# What `--mpi` needs.
mpi_packages=('openmpi-bin=command -v mpirun' 'libopenmpi-dev=command -v mpicc && has_mpi_header')

# What the Python package's extension needs.
python_packages=('python3-dev=has_python_header')

has_python_header() {
    [ -f "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ]
}

# What `scripts/package` needs, beside those.
deb_packages=('dpkg-dev=command -v dpkg-shlibdeps' 'file=command -v file')
windows_packages=('gcc-mingw-w64-x86-64-win32=command -v x86_64-w64-mingw32-gcc'
    'gcc-mingw-w64-i686-win32=command -v i686-w64-mingw32-gcc')

# Open MPI's wrapper adds its folders only when it is given a file's name.
has_mpi_header() {
    echo '#include <mpi.h>' | mpicc -E -x c /dev/stdin
}

has_file() {
    compgen -G "/usr/$1" || compgen -G "/usr/local/$1"
}

# Sets $lacking to the optional packages that are not installed.
find_lacking() {
    local entry
    lacking=
    for entry in "${optional_packages[@]}"; do
        eval "${entry#*=}" >/dev/null || lacking+=" ${entry%%=*}"
    done
}

# Tries once for each folder, briefly and asking for no password, since the build can do without.
# Succeeds if what is installed has changed since the folder was configured.
want_optional_packages() {
    local record=$1/.lacking lacking as_root=() quick=(-qq -o Acquire::Retries=0)
    find_lacking
    [ ! -f "$record" ] || [ "$(<"$record")" != "$lacking" ] || return 1
    [ "$(id -u)" = 0 ] || as_root=(sudo -n)
    if [ -n "$lacking" ] && command -v apt-get >/dev/null; then
        echo "Installing$lacking" >&2
        "${as_root[@]}" timeout 20 apt-get update "${quick[@]}" -o Acquire::http::Timeout=4 \
            -o APT::Update::Error-Mode=any || quick+=(-o Acquire::http::Timeout=1)
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y "${quick[@]}" --no-install-recommends $lacking
    fi </dev/null >&2
    find_lacking
    [ -z "$lacking" ] || echo "Some features will be missing without:$lacking" >&2
    echo "$lacking" >"$record"
}

# Parquet needs DuckDB's library, of which Debian has no package. Tries conda-forge's, once.
want_duckdb() {
    local conda
    [ ! -e "$1/duckdb" ] && ! has_library libduckdb.so || return 0
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    echo "Installing libduckdb" >&2
    [ -n "$conda" ] && timeout 120 "$conda" create -q -y -p "$1/duckdb" --override-channels \
        -c conda-forge libduckdb </dev/null >/dev/null 2>&1 ||
        echo "Parquet will be missing without libduckdb, from duckdb.org or conda-forge" >&2
    mkdir -p "$1/duckdb"
}

# As want_optional_packages, for the display, which only `view` and its benchmark wait for.
want_display_packages() {
    local optional_packages=("${display_packages[@]}")
    mkdir -p "$root/build/display"
    want_optional_packages "$root/build/display" || true
}

# The first argument is the folder, and the rest go to CMake.
build() {
    local folder=$1 log is_stale=false
    shift
    if [ ! -x "$folder/clave" ]; then
        need_packages 'gcc=command -v cc' 'libc6-dev=has_header stdio.h' 'cmake=command -v cmake' \
            'ninja-build=command -v ninja' 'opencl-c-headers=has_header CL/cl_icd.h'
        echo "Building Clave" >&2
    fi
    mkdir -p "$folder"
    # The lock lets several commands start at once, as in a pipeline.
    {
        flock 9
        ! want_optional_packages "$folder" || is_stale=true
        want_duckdb "$folder"
    } 9>"$folder/.lock"
    log=$({
        flock 9
        if $is_stale || [ $# -gt 0 ] || [ ! -f "$folder/CMakeCache.txt" ] ||
            [ ! -x "$folder/clave" ]; then
            cmake -S "$root" -B "$folder" $([ -f "$folder/CMakeCache.txt" ] || echo -GNinja) "$@"
        fi && cmake --build "$folder"
    } 9>"$folder/.lock" </dev/null 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# For the scripts that check Clave: what they compile is cached outside the checkout.
use_caches() {
    caches=${XDG_CACHE_HOME:-$HOME/.cache}/clave-checks
    need_packages 'ccache=command -v ccache' || return 0
    export CCACHE_DIR=$caches/objects CCACHE_DEPEND=1 CMAKE_C_COMPILER_LAUNCHER=ccache
}

# The same options for every check, so that none builds again what another has built.
build_for_checks() {
    build "$@" -U'MPI_*' -DCLAVE_PYTHON=ON -DCLAVE_WARNINGS_AS_ERRORS="${CI:-OFF}"
}

# Sets $python to one that can import the modules: the system's, or else one in build/venv.
need_python() {
    local imports="import $(IFS=,; echo "$*")"
    for python in "$root/build/venv/bin/python" python3; do
        ! "$python" -c "$imports" 2>/dev/null || return 0
    done
    need_packages 'python3-venv=python3 -c "import ensurepip"'
    python=$root/build/venv/bin/python
    [ -x "$python" ] || python3 -m venv "$root/build/venv"
    echo "Installing Python packages into build/venv" >&2
    local packages=("${@/#xdist/pytest-xdist}")
    packages=("${packages[@]/#PIL/pillow}")
    packages=("${packages[@]/#sklearn/scikit-learn}")
    packages=("${packages[@]/#skimage/scikit-image}")
    packages=("${packages[@]/#pytest_jsonreport/pytest-json-report}")
    "$python" -m pip install -q --disable-pip-version-check -c "$root/scripts/constraints.txt" \
        "${packages[@]/#cv2/opencv-python-headless}" >&2
}
