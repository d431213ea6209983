#!/bin/sh
# Puts the app in this folder into the applications menu, and has it open .slopewise files.
# It writes only under your own data folder. Run it again if you move the app.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"

# The Exec line is unescaped twice, and % starts a field code.
program=$(printf '%s' "$here/slopewise" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
  grep -v '^Exec=' "$here/slopewise.desktop"
  printf 'Exec="%s" %%f\n' "$program"
} >"$data/applications/slopewise.desktop"
cp "$here/slopewise.xml" "$data/mime/packages/"
cp "$here/_internal/slopewise/resources/icon.svg" "$data/icons/hicolor/scalable/apps/slopewise.svg"

if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "Slopewise is in your applications menu."
