#!/usr/bin/env bash
# Opens a LUKS volume with a biokey record. The key passes through a pipe, never through a file.
#
#   luks.sh add  VOLUME RECORD UNLOCK...   add the key beside the volume's passphrase
#   luks.sh test VOLUME RECORD UNLOCK...   check that it opens the volume
#   luks.sh open VOLUME RECORD UNLOCK...   map the volume as /dev/mapper/biokey-UUID
#
# UNLOCK is what `biokey derive` takes, such as `--face photo.jpg --secret-file usb.key`.
set -euo pipefail

if (($# < 4)); then
  sed -n '4,8s/^# \?//p' "$0" >&2
  exit 2
fi
action=$1 volume=$2
shift 2

# With the volume's UUID as the purpose, each volume has a key of its own.
uuid=$(cryptsetup luksUUID -- "$volume")
# Derived first: in a pipeline, a refusal would hand cryptsetup an empty key.
key=$(biokey derive --purpose "luks $uuid" "$@")

case $action in
  # The key has 256 random bits, so it needs no slow hash.
  add) cryptsetup luksAddKey --pbkdf pbkdf2 --pbkdf-force-iterations 1000 -- "$volume" <(printf %s "$key") ;;
  test) printf %s "$key" | cryptsetup open --test-passphrase --key-file - -- "$volume" ;;
  open) printf %s "$key" | cryptsetup open --key-file - -- "$volume" "biokey-$uuid" ;;
  *) echo "unknown action: $action" >&2; exit 2 ;;
esac
