# shellcheck shell=bash
# What the scripts share. They run in the repository's root.

build=${SHEAF_BUILD_DIR:-build}
runtimes=${SHEAF_TEST_RUNTIMES:-${XDG_DATA_HOME:-$HOME/.local/share}/sheaf/runtimes}
build_packages=(cmake ninja-build clang-22 llvm-22-dev libclang-22-dev ocl-icd-opencl-dev libze-dev)
cmake_settings=()
# A test that takes longer has hung. It fails by name, and the others go on.
hang_seconds=${TEST_HANG_SECONDS:-600}

say() { printf '\n== %s\n' "$*"; }

fail() {
  echo "$0: $*" >&2
  exit 1
}

is_installed() {
  [[ $(dpkg-query -W -f '<${db:Status-Status}>' "$1" 2>/dev/null) == *'<installed>'* ]]
}

# Whether scripts/install-runtimes has installed it.
has_runtime() { [[ -e $runtimes/$1/c++/libstdc++.so.6 ]]; }

# Installs what is missing of the packages that the build needs and those named. It removes none.
install_missing() {
  set -- "${build_packages[@]}" "$@"
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed. The equivalents of these are needed: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  # A broken source of the user's own need not stop the installation.
  "${as_root[@]}" apt-get update -q || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qy --no-install-recommends --no-remove "${missing[@]}" ||
    fail "cannot install ${missing[*]}. On Debian 12, LLVM 22 comes from bookworm-security."
}

# An existing build folder keeps its generator.
configure() {
  local generator=(-G Ninja)
  [[ ! -f $build/CMakeCache.txt ]] || generator=()
  cmake -S . -B "$build" "${generator[@]}" "${cmake_settings[@]}"
}

build_targets() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}

cached_setting() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# lit needs python3-psutil to end a test.
run_lit() { "$(cached_setting SHEAF_LIT)" -sv --timeout "$hang_seconds" "$@"; }
