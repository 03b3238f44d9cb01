#!/bin/sh
# Usage: make-secrets.sh FOLDER. Makes the secrets of deploy/compose.yaml, and keeps any that exist.
set -eu
cd "$1"
# The services run as different users. Only those that mount the volume can read it.
umask 022

for name in database-password load-test-token; do
  if [ ! -s "$name" ]; then
    od -An -N32 -tx1 -v /dev/urandom | tr -d ' \n' >"$name.new"
    [ "$(wc -c <"$name.new")" -eq 64 ]
    sync "$name.new"
    mv "$name.new" "$name"
  fi
done

cat >redoubt.toml.new <<TOML
version = 1
database_url = "postgresql://redoubt:$(cat database-password)@postgres/redoubt"
load_test_token_file = "load-test-token"
TOML
mv redoubt.toml.new redoubt.toml
sync .
