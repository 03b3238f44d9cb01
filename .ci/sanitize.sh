# shellcheck shell=bash
# `./dev sanitize`: the tick's tests, built with a sanitizer. It uses system.sh.

# A deb-src line for each Debian archive that the system takes packages from. Signatures are checked
# against Debian's own keys.
source_lines() {
  # shellcheck disable=SC2016 # apt expands these
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' \
    'Created-By: Packages' 'Component: main' |
    sed -nE "s|^(\S+ $1(-updates\|-security)?)$|deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] \1 main|p" |
    sort -u
}

# Unpacks a source package into FOLDER/source, with lists of its own: the system's stay as they are.
fetch_source() {
  local package=$1 folder=$2 release
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p "$folder"/{lists/partial,parts}
  source_lines "$release" >"$folder/sources.list"
  if [[ ! -s $folder/sources.list ]]; then
    say "apt has no source for the main component of '$release', so $package cannot be fetched"
    exit 1
  fi
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list"
    -o "Dir::Etc::SourceParts=$folder/parts" -o "Dir::State::Lists=$folder/lists"
    -o "Dir::Cache=$folder")
  "${apt[@]}" update || say "the source lists could not all be fetched; trying those that were"
  (cd "$folder" && "${apt[@]}" source "$package")
  mv "$folder/$package"-*/ "$folder/source"
}

# ThreadSanitizer cannot see the synchronisation inside Debian's oneTBB, and reports hundreds of
# races that are none. This builds one that it can see into, unless FOLDER has it already.
build_instrumented_tbb() {
  local folder=$1 work=$1.work
  if [[ -d $folder ]]; then return; fi
  say "building oneTBB for ThreadSanitizer, in $folder"
  rm -rf "$work"
  fetch_source onetbb "$work"
  cmake -S "$work/source" -B "$work/build" -G Ninja --log-level=WARNING \
    -DCMAKE_INSTALL_LIBDIR=lib -DTBB_SANITIZE=thread -DTBB_TEST=OFF -DTBB_STRICT=OFF \
    -DTBBMALLOC_BUILD=OFF -DCMAKE_CXX_FLAGS=-w -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
  cmake --build "$work/build" --parallel "$(job_count)"
  cmake --install "$work/build" --prefix "$work/done" >/dev/null
  mv "$work/done" "$folder"
  rm -rf "$work"
}

# sanitize ROOT PRESET short|full
sanitize() {
  local folder=$1/build-$2 options=() suites=(engine game scene) tests tbb
  if [[ $3 == short ]]; then
    tests='^(engine\.|scene\.|game\.(Kernels|Battle\.AShell|Checkpoint\.OneThatIsDamaged))'
  else
    suites+=(nav physics broadcast)
    tests="^($(IFS='|' && echo "${suites[*]}"))\\."
  fi
  if [[ $2 == tsan ]]; then
    tbb=${XDG_CACHE_HOME:-$HOME/.cache}/redoubt/tbb-tsan-$(dpkg-query -W -f '${Version}' libtbb-dev)
    build_instrumented_tbb "$tbb" >&2
    options+=("-DTBB_DIR=$tbb/lib/cmake/TBB")
  fi
  cmake -S "$1" --preset "$2" --log-level=WARNING "${options[@]}" >&2
  cmake --build "$folder" --parallel "$(job_count)" --target "${suites[@]/%/_tests}" >&2
  UBSAN_OPTIONS=print_stacktrace=1 ctest --test-dir "$folder" --output-on-failure --no-tests=error \
    --parallel "$(job_count)" --tests-regex "$tests"
}
