#!/usr/bin/env bash
# Runs a throwaway PostgreSQL, Redis or SeaweedFS on loopback, in the foreground, for tests and
# benchmarks. scripts/install-test-tools.sh installs them. PostgreSQL's address is then
# postgres://ragtrial:test-password@127.0.0.1:PORT/postgres. SeaweedFS takes 8 ports: S3 at PORT, for
# the key test-key and the secret test-password, and its filer at the next. It writes FOLDER/ready
# once its bucket `runs` can be used.
set -euo pipefail
usage="usage: start-store.sh postgres|redis|s3 FOLDER PORT"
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
s3)
    rm -f ready
    echo '{"identities": [{"name": "test", "actions": ["Read", "Write", "List"],
        "credentials": [{"accessKey": "test-key", "secretKey": "test-password"}]}]}' >keys.json
    ask() { curl --silent --noproxy '*' --max-time 20 --output /dev/null "$@"; }
    probe=http://127.0.0.1:$((port + 1))/buckets/runs/probe
    (
        until ask --fail --upload-file keys.json "$probe" && ask "http://127.0.0.1:$port"; do
            kill -0 $$ 2>/dev/null || exit
            sleep 0.2
        done
        ask --request DELETE "$probe" && touch ready
    ) &
    exec "$bin/weed" server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
        -master.peers=none -master.volumeSizeLimitMB=100 -volume.max=100 \
        -volume.minFreeSpace=100MiB -s3 -s3.config=keys.json -s3.port.iceberg=0 \
        -s3.localSocket=s3.sock -filer.localSocket=filer.sock \
        -s3.port="$port" -filer.port=$((port + 1)) -master.port=$((port + 2)) \
        -volume.port=$((port + 3)) -s3.port.grpc=$((port + 4)) -filer.port.grpc=$((port + 5)) \
        -master.port.grpc=$((port + 6)) -volume.port.grpc=$((port + 7))
    ;;
*)
    echo "$usage" >&2
    exit 2
    ;;
esac
