#!/bin/sh
# Packs dist/Slopewise.app into the disk image that is named, with Applications beside it to drag it to.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
ditto dist/Slopewise.app "$folder/Slopewise.app"
ln -s /Applications "$folder/Applications"
hdiutil create -volname Slopewise -srcfolder "$folder" -format UDZO -ov "$1"
