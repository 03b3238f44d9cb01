# shellcheck shell=bash
# `./dev sanitize`: the tick's tests and a server with bots, built with a sanitizer. It uses
# archive.sh, and the release build's programs as the server's clients.

# ThreadSanitizer cannot see the synchronisation inside Debian's oneTBB, and reports hundreds of
# races that are none. This builds one that it can see into, unless FOLDER has it already.
build_instrumented_tbb() {
  local folder=$1 work=$1.work
  if [[ -d $folder ]]; then return; fi
  say "building oneTBB for ThreadSanitizer, in $folder"
  rm -rf "$work"
  fetch_sources "$work" onetbb
  cmake -S "$work/onetbb" -B "$work/build" -G Ninja --log-level=WARNING \
    -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_INSTALL_LIBDIR=lib -DTBB_SANITIZE=thread -DTBB_TEST=OFF -DTBB_STRICT=OFF \
    -DTBBMALLOC_BUILD=OFF -DCMAKE_CXX_FLAGS=-w -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
  cmake --build "$work/build" --parallel "$(job_count)"
  cmake --install "$work/build" --prefix "$work/done" >/dev/null
  mv "$work/done" "$folder"
  rm -rf "$work"
}

# sanitize ROOT PRESET build|short|full
sanitize() {
  local folder=$1/build-$2 options=() suites=(engine defense) tests tbb play_s=5
  if [[ $3 != full ]]; then
    tests='^(engine\.|defense\.(Scene|Kernels|Battle\.AShell|Checkpoint\.OneThatIsDamaged))'
  else
    play_s=40 # past a checkpoint
    suites+=(nav physics rally stream)
    tests="^($(IFS='|' && echo "${suites[*]}"))\\."
  fi
  if [[ $2 == tsan ]]; then
    tbb=${XDG_CACHE_HOME:-$HOME/.cache}/redoubt/tbb-tsan-clang-$(dpkg-query -W -f '${Version}' libtbb-dev)
    build_instrumented_tbb "$tbb" >&2
    options+=("-DTBB_DIR=$tbb/lib/cmake/TBB")
  fi
  cmake -S "$1" --preset "$2" --log-level=WARNING "${options[@]}" >&2
  cmake --build "$folder" --parallel "$(job_count)" --target bin/redoubt "${suites[@]/%/_tests}" >&2
  if [[ $3 == build ]]; then return; fi
  UBSAN_OPTIONS=print_stacktrace=1 ctest --test-dir "$folder" --output-on-failure --no-tests=error \
    --parallel "$(job_count)" --tests-regex "$tests"
  python3 -B "$1/.ci/sanitize_server.py" "$folder/bin/redoubt" "$1/build/bin" --seconds "$play_s"
}
