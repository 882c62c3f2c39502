#!/bin/sh
# wine.sh PROGRAM...: runs it under Wine on a private display. It can change no file outside the Wine prefix.
set -eu
repository=$(cd "$(dirname "$0")/.." && pwd)
exec bwrap --unshare-all --die-with-parent --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --tmpfs /run \
    --ro-bind "$repository" "$repository" --bind "$WINEPREFIX" "$WINEPREFIX" --unsetenv TMPDIR --setenv LC_ALL C.UTF-8 \
    xvfb-run --server-args '-screen 0 1280x1024x24' wine "$@"
