#!/bin/sh
# Builds this checkout and installs it for the current user. Arguments go to `jev install`.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

fail() {
  echo "install.sh: $1" >&2
  exit 1
}
in_checkout() { git -C "$root" "$@" 2>/dev/null; }

[ -f "$root/host/cmd/jev/main.go" ] || fail "run the install.sh of a checkout"
case $(uname -s) in Linux | Darwin) ;; *) fail "JEV Browser runs on Linux and macOS" ;; esac
missing=
for program in make go node npm; do
  command -v "$program" >/dev/null || missing="$missing $program"
done
[ -z "$missing" ] || fail "the build needs these on PATH:$missing. The npm package needs no build."
[ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || fail "the build needs Node.js 20 or later"

echo "Building JEV Browser. The first build takes a few minutes." >&2
make -s -C "$root" build >&2 || fail "the build failed, and nothing was installed"

# Updates follow the branch's upstream when it holds all that was built, and else this folder.
if [ -e "$root/.git" ] && revision=$(in_checkout rev-parse HEAD); then
  source=$root
  if [ -n "$(in_checkout status --porcelain)" ]; then
    echo "This checkout has uncommitted changes. They are installed now, but an update takes only commits." >&2
  elif in_checkout merge-base --is-ancestor HEAD '@{upstream}'; then
    branch=$(in_checkout symbolic-ref --short HEAD)
    address=$(in_checkout remote get-url "$(in_checkout config "branch.$branch.remote")") || address=
    upstream="$address#$(in_checkout config "branch.$branch.merge")"
    case $address in
    /*) [ ! -d "$address" ] || source=$upstream ;;
    *:*) source=$upstream ;;
    esac
  fi
  set -- --source "$source" --revision "$revision" "$@"
fi
exec "$root/bin/jev" install "$@"
