# shellcheck shell=bash
# `./dev fuzz`: libFuzzer on our readers, under AddressSanitizer and UBSan. It uses system.sh.

# Each target, and the runs that take it under twenty seconds.
declare -A short_fuzz_runs=(
  [messages]=700 [maps]=8000 [snapshots]=8000 [journals]=2000 [replays]=1500 [scripts]=800
)

# fuzz_one TARGET short|SECONDS SHORT_RUNS, in the top folder of the repository.
fuzz_one() {
  local program=build-asan/bin/$1_fuzzer work=build-asan/work/$1 seeds flags
  rm -rf "$work/seeds"
  mkdir -p "$work"/{seeds,corpus}
  "$program" "--write-seeds=$work/seeds"
  seeds=$(find "$work/seeds" -type f | LC_ALL=C sort | paste -sd,)
  flags=("-seed_inputs=$seeds" "-artifact_prefix=$work/" -max_len=8192 -print_funcs=0)
  # Few inputs stay well formed through more than two mutations.
  flags+=(-mutate_depth=2)
  if [[ -f tests/fuzz/$1.dict ]]; then flags+=("-dict=tests/fuzz/$1.dict"); fi
  if [[ $2 == short ]]; then
    # The same inputs every time: no corpus from earlier runs, and no mutations taken from
    # comparisons, which see addresses.
    flags+=(-seed=1 "-runs=$3" -use_cmp=0)
  else
    flags+=("-max_total_time=$2" -timeout=300 -entropic_scale_per_exec_time=1 "$work/corpus")
  fi
  say "fuzzing $1; the log is $work/log"
  local TIMEFORMAT='spent %0R s, with %0U s of CPU time and %0S s in the kernel'
  if ! { time UBSAN_OPTIONS=print_stacktrace=1 "$program" "${flags[@]}"; } >"$work/log" 2>&1; then
    grep -vE '^#[0-9]+\s' "$work/log" >&2
    say "to repeat it, give that file to $program, in $PWD"
    return 1
  fi
  sed -nE -e "s/^#([0-9]+)\s+DONE +cov: ([0-9]+) ft: ([0-9]+).*/$1: \1 runs, \2 edges, \3 features/p" \
    -e 's/^(reader|spent) /  /p' "$work/log"
}

# fuzz ROOT short|SECONDS TARGET...
fuzz() {
  local length=$2 targets=("${@:3}") target
  cd "$1" || return
  cmake --preset asan --log-level=WARNING >&2
  cmake --build build-asan --parallel "$(job_count)" --target "${targets[@]/%/_fuzzer}" >&2
  export -f fuzz_one say
  for target in "${targets[@]}"; do echo "$target $length ${short_fuzz_runs[$target]}"; done |
    xargs --max-lines=1 --max-procs="$(job_count)" bash -euo pipefail -c 'fuzz_one "$@"' fuzz_one
}
