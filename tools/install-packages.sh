#!/bin/bash
# For bootstrap.sh, as root: installs Debian packages without starting their servers, now or at boot. Debian
# would start them, RabbitMQ on every interface, and the tests run their own.
set -euo pipefail

servers=(epmd.socket {epmd,munge,postgresql,rabbitmq-server,slurmctld,slurmd}.service)
policy=/usr/sbin/policy-rc.d

# Those that the machine had before are its owner's business.
new=()
for unit in "${servers[@]}"; do
    [[ -e /lib/systemd/system/$unit ]] || new+=("$unit")
done

own_policy=false
tidy_up() {
    if $own_policy; then rm -f "$policy"; fi
    for unit in "${new[@]}"; do
        [[ -e /lib/systemd/system/$unit ]] || continue
        rm -f /etc/systemd/system/*.wants/"$unit"
        if [[ -e /etc/init.d/${unit%.service} ]]; then update-rc.d "${unit%.service}" disable; fi
    done
}
trap tidy_up EXIT

if [[ ! -e $policy ]]; then
    own_policy=true
    printf '#!/bin/sh\nexit 101\n' > "$policy"
    chmod +x "$policy"
fi
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
