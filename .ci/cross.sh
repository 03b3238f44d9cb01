# shellcheck shell=bash
# `./dev cross`: the tests, with another compiler or for another system. It uses archive.sh.

windows_sources=(
  bullet civetweb draco fmtlib highway icu libpng1.6 libzstd lua5.4 meshoptimizer onetbb
  openssl prometheus-cpp spdlog sqlite3 utf8proc xxhash
)

# cross_build PRESET [TARGET...], in the top folder of the repository.
cross_build() {
  cmake --preset "$1" --log-level=WARNING "-DREDOUBT_WERROR=${REDOUBT_WERROR:-OFF}" >&2
  if (($# > 1)); then cmake --build --preset "$1" --parallel "$(job_count)" --target "${@:2}" >&2; fi
}

# cross_test PRESET [ctest flag...]
cross_test() {
  ctest --no-tests=error --parallel "$(job_count)" --preset "$@"
}

# Runs the same scenes on the native build and with COMMAND..., and says whether they end alike.
compare_hashes() {
  local scene flags ours theirs
  for scene in 'horde --bodies 0' horde siege stacks; do
    read -ra flags <<<"bench --json --ticks 100 --scene $scene"
    if [[ $scene != stacks ]]; then flags+=(--enemies 2000); fi
    ours=$(build/bin/redoubt "${flags[@]}" 2>/dev/null | grep -oP '"state_hash": ?"\K\w+')
    theirs=$("$@" "${flags[@]}" 2>/dev/null | grep -oP '"state_hash": ?"\K\w+')
    printf '%-17s native %s, here %s: %s\n' "$scene" "$ours" "$theirs" \
      "$([[ $ours == "$theirs" ]] && echo same || echo different)"
  done
}

cross_clang() {
  cross_build clang all
  compare_hashes build-clang/bin/redoubt
  cross_test clang "$@"
}

cross_arm64() {
  local need packages=(libc6-dev libstdc++6 libatomic1 libgtest-dev libgmock-dev)
  # shellcheck disable=SC2154 # ./dev lists them
  for need in "${library_packages[@]}"; do packages+=("$(package_for "$need")"); done
  if [[ $(cat build-arm64/libraries/packages 2>/dev/null) != "${packages[*]}" ]]; then
    say "unpacking Debian's arm64 libraries into build-arm64/libraries"
    fetch_sysroot "$PWD/build-arm64/libraries" arm64 "${packages[@]}" >&2
    # Draco's CMake package has absolute paths, which would lead out to this machine's files.
    # shellcheck disable=SC2016 # CMake expands it
    sed -i 's|"/usr|"${CMAKE_SYSROOT}/usr|g' \
      build-arm64/libraries/usr/lib/aarch64-linux-gnu/cmake/draco/draco-targets*.cmake
    echo "${packages[*]}" >build-arm64/libraries/packages
  fi
  cross_build arm64 all
  compare_hashes build-arm64/bin/redoubt
  cross_test arm64 "$@"
}

build_windows_libraries() {
  local work=$PWD/build-windows/libraries.work prefix=$PWD/build-windows/libraries part
  fetch_sources "$work/sources" "${windows_sources[@]}"
  cmake -S cmake/cross/windows_libraries -B "$work/build" -G Ninja --log-level=WARNING \
    --toolchain "$PWD/cmake/cross/mingw.cmake" --install-prefix "$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_MESSAGE=NEVER \
    "-DSOURCES=$work/sources" "-DJOBS=$(job_count)"
  CMAKE_BUILD_PARALLEL_LEVEL=$(job_count) cmake --build "$work/build" --target install
  # Recast is the user's to add. Empty libraries stand in, so that everything can be compiled.
  for part in Recast Detour DetourCrowd DetourTileCache; do
    if [[ ! -f $prefix/lib/lib$part.a ]]; then ar rc "$prefix/lib/lib$part.a"; fi
  done
}

# Every object file, and each program that can be linked with no Recast and no libsquish.
targets_without_recast() {
  local target
  ninja -C build-windows -t targets all | sed -nE 's/^(\S+\.(obj|exe)): [A-Z]+_[A-Z].*/\1/p' |
    grep -vx bin/redoubt-squish.exe |
    while read -r target; do
      if [[ $target == *.obj || $(ninja -C build-windows -t inputs "$target") != *libRecast.a* ]]; then
        echo "$target"
      fi
    done
}

cross_windows() {
  local targets linked=() status=0
  export WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  say "building the libraries for Windows, in build-windows/libraries"
  build_windows_libraries >&2
  cross_build windows-mingw
  if [[ -n $(ar t build-windows/libraries/lib/libRecast.a) ]]; then
    targets=(all)
  else
    say "there is no Recast for Windows, so what needs it is only compiled; see docs/platforms.md"
    mapfile -t targets < <(targets_without_recast)
    linked=(--tests-regex '[.]')  # the entry for a program that is not built has no dot
  fi
  cross_build windows-mingw "${targets[@]}"
  # Otherwise each test would start Wine's own services, and ctest would wait for them to end.
  mkdir -p "$WINEPREFIX"
  wineserver --persistent=60 </dev/null &>/dev/null || true
  WINEDLLOVERRIDES=mscoree,mshtml= wineboot --init </dev/null &>/dev/null
  if [[ ${targets[0]} == all ]]; then compare_hashes wine build-windows/bin/redoubt.exe; fi
  cross_test windows-mingw "${linked[@]}" "$@" || status=1
  play_from_windows || status=1
  wineserver --kill
  return $status
}

play_from_windows() {
  local url status=0
  say "the Windows load tester plays against the Linux server"
  coproc server {
    exec timeout 120 build/bin/redoubt serve --listen 127.0.0.1:0 --ops-listen 127.0.0.1:0 \
      --ephemeral --allow-load-test --log-level warning
  }
  read -r _ url <&"${server[0]}"
  wine build-windows/bin/redoubt-loadtest.exe --url "$url" --scenario smoke || status=1
  # shellcheck disable=SC2154 # coproc sets it
  kill -INT "$server_PID"
  return $status
}
