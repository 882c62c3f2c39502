#!/bin/sh
# needs.sh PACKAGE...: installs the Debian packages that are missing, and Rust if there is none.
set -eu

missing=
for package; do
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        missing="$missing $package"
done
if [ -n "$missing" ]; then
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update --quiet
    # shellcheck disable=SC2086 # The list is meant to be split.
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends $missing
fi

# The distributions' own compilers are too old.
command -v cargo >/dev/null || curl --proto =https --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y
