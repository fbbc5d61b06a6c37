# Lays out the Compose recipe of docs/proxy.md, in a new network namespace that leads nowhere:
#   probe (10.9.1.2) --- inside --- (10.9.1.1) this namespace: the proxy, and a target on its loopback
# usage: unshare --user --map-root-user --net sh sidecar.sh PROBE PROXY-COMMAND...
# The proxy's command must listen on 10.9.1.1:3128, and write its certificate to trust/.
set -eu
probe=$1; shift
started=
trap 'kill $started 2>/dev/null; wait' EXIT
await() { for _ in $(seq 600); do "$@" && return; sleep 0.05; done; echo "gave up on: $*" >&2; exit 1; }

ip link set lo up
unshare --net sh -c ': > probe-up; exec sleep 120' & sandbox=$!; started="$started $!"
await test -e probe-up
ip link add inside type veth peer name eth0 netns "$sandbox"
ip address add 10.9.1.1/24 dev inside
ip link set inside up
within() { nsenter --target "$sandbox" --net "$@"; }
within sh -c 'ip address add 10.9.1.2/24 dev eth0; ip link set eth0 up'

"$NODE" "$API" 8443 --tls target-ca.pem >api-up & started="$started $!"
await test -s api-up
"$@" >proxy-up & started="$started $!"
await test -s proxy-up
within env -i PATH="$PATH" https_proxy=http://10.9.1.1:3128 CURL_CA_BUNDLE="$PWD/trust/probeseal-ca.pem" sh -c "$probe"
