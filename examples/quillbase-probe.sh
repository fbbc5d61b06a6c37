#!/bin/sh
# Probes the made-up API of quillbase-api.mjs, under "probeseal record". See docs/recording.md.
# usage: quillbase-probe.sh [https://]HOST:PORT
set -eu
case $1 in *://*) api="$1/v1" ;; *) api="http://$1/v1" ;; esac

# Prints the string member of this name from the JSON on standard input.
member() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }

key=$(probeseal step key -- curl -sS -X POST "$api/keys" | member api_key)
auth="Authorization: Bearer $key"

id=$(probeseal step create -- curl -sS -X POST -H "$auth" "$api/notebooks" | member id)
probeseal step get -- curl -sS -H "$auth" "$api/notebooks/$id"
probeseal step account -- curl -sS -H "$auth" "$api/account"
probeseal step about -- curl -sS "$api/about"

# A vendor's tool often calls home. That host is not on the allowlist, so the proxy refuses it and logs it.
curl -s https://telemetry.quillbase.test/ || true
