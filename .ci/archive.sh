# shellcheck shell=bash
# Debian's sources, and its packages for other processors. apt keeps these lists and downloads in a
# folder of ours, so the system's stay as they are. It uses system.sh.

# open_archive FOLDER deb|deb-src [apt option...] sets `archive` to the apt-get command that uses it.
open_archive() {
  local folder=$1 release
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p "$folder"/{lists/partial,archives/partial,parts}
  # Only the release itself, whose files stay put between point releases.
  # shellcheck disable=SC2016 # apt expands these
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' \
    'Created-By: Packages' 'Component: main' |
    sed -nE "s|^\S+ $release$|$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] & main|p" |
    sort -u >"$folder/sources.list"
  if [[ ! -s $folder/sources.list ]]; then
    say "apt does not know Debian's main archive for '$release'; run apt-get update, on Debian"
    exit 1
  fi
  archive=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list"
    -o "Dir::Etc::SourceParts=$folder/parts" -o "Dir::State::Lists=$folder/lists"
    -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)" "${@:3}")
  "${archive[@]}" update || say "the lists could not all be fetched; trying those that were"
}

# fetch_sources FOLDER PACKAGE... unpacks each into FOLDER/PACKAGE, unless it is there.
fetch_sources() {
  local folder=$1 package
  open_archive "$folder/apt" deb-src
  for package in "${@:2}"; do
    if [[ -d $folder/$package ]]; then continue; fi
    (cd "$folder/apt" && "${archive[@]}" source "$package" >/dev/null)
    mv "$folder/apt/$package"-*/ "$folder/$package"
  done
}

# fetch_sysroot FOLDER ARCHITECTURE PACKAGE... unpacks those, and all that they need, into FOLDER.
fetch_sysroot() {
  local work=$1.work file link
  mkdir -p "$work/root"
  : >"$work/status"
  open_archive "$work" deb -o "APT::Architecture=$2" -o "APT::Architectures=$2" \
    -o "Dir::State::Status=$work/status" -o Debug::NoLocking=1
  "${archive[@]}" install --download-only --no-install-recommends -y "${@:3}"
  for file in "$work"/archives/*.deb; do dpkg-deb --extract "$file" "$work/root"; done
  # An absolute link would lead out to this machine's libraries.
  find "$work/root" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$work/root$(readlink "$link")" "$link"
  done
  rm -rf "$1"
  mv "$work/root" "$1"
  rm -rf "$work"
}
