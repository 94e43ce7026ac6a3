#!/usr/bin/env bash
# Runs a throwaway PostgreSQL or Redis on loopback, in the foreground, for tests and benchmarks.
# scripts/install-test-tools.sh installs both. PostgreSQL's address is then
# postgres://ragtrial:test-password@127.0.0.1:PORT/postgres.
set -euo pipefail
usage="usage: start-store.sh postgres|redis FOLDER PORT"
kind=${1:?$usage} folder=${2:?$usage} port=${3:?$usage}
bin=$(cd -P "$(dirname "$0")/../target/tools/stores/bin" && pwd)
mkdir -p "$folder"
cd "$folder"

case $kind in
redis)
    exec "$bin/redis-server" --bind 127.0.0.1 --port "$port" --save '' --loglevel warning
    ;;
postgres)
    as_user=(env)
    if [ "$(id -u)" = 0 ]; then
        # PostgreSQL refuses to run as root.
        chown 65534 .
        as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    fi
    if [ ! -d data ]; then
        echo test-password >password && chmod a+r password
        "${as_user[@]}" "$bin/initdb" data --username ragtrial --pwfile password \
            --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync >/dev/null
    fi
    exec "${as_user[@]}" "$bin/postgres" -D data -h 127.0.0.1 -p "$port" -k ''
    ;;
*)
    echo "$usage" >&2
    exit 2
    ;;
esac
