# shellcheck shell=bash
# The Godot addon, in Godot.
CHECKS+=(godot)

# Sets `godot` to a command that runs Godot 4.6 or later. Debian has one only in its suite `sid`, which is unpacked with
# all that it needs, and not installed.
need_godot() {
    godot=(godot)
    [[ $(godot --version 2>/dev/null) =~ ^4\.([6-9]|[1-9][0-9])\. ]] && return
    local folder=$target/tools/godot mirror package libraries
    if [[ ! -d $folder/root ]]; then
        is_ci && command -v apt-get >/dev/null || cannot_run "Godot 4.6 as \`godot\`"
        # shellcheck disable=SC2016
        mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' 'Component: main' |
            sort -u | sed -n 1p)
        mkdir -p "$folder"/{lists,cache/archives}/partial
        : >"$folder/status"
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$folder/sources.list"
        local apt=(apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=-
            -o Dir::State::Lists="$folder/lists" -o Dir::State::Status="$folder/status" -o Dir::Cache="$folder/cache"
            -o Dir::Cache::Archives="$folder/cache/archives")
        "${apt[@]}" update && "${apt[@]}" install -y --download-only --no-install-recommends godot ||
            cannot_run "Debian's godot"
        for package in "$folder"/cache/archives/*.deb; do dpkg -x "$package" "$folder/unpacking"; done
        mv "$folder/unpacking" "$folder/root"
        rm -r "$folder"/{lists,cache}
    fi
    libraries=$folder/root/usr/lib/$(uname -m)-linux-gnu
    godot=("$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$folder/root/usr/bin/godot")
}

need_gdtoolkit() {
    local folder=$target/tools/gdtoolkit
    command -v gdlint >/dev/null && return
    if [[ ! -x $folder/bin/gdlint ]]; then
        is_ci || cannot_run "pip install gdtoolkit"
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
        python3 -m venv "$folder" && "$folder/bin/pip" install -q gdtoolkit==4.5.0 || cannot_run gdtoolkit
    fi
    PATH=$folder/bin:$PATH
}

# godot_project SOURCE FOLDER copies a project, and gives it the addon as the editor would have found it.
godot_project() {
    mkdir -p "$2/.godot"
    cp -r "$1"/* "$target/dist/godot/addons" "$2"
    echo res://addons/dolmen/dolmen.gdextension >"$2/.godot/extension_list.cfg"
}

# in_godot FOLDER FEATURE_TAG ARGUMENT... runs a project as fast as it goes. It fails on a script that does not compile,
# and on what is left over at the end.
in_godot() {
    local log=$1/log.txt status=0
    GODOT_EDITOR_CUSTOM_FEATURES=$2 XDG_DATA_HOME=$1/.home XDG_CONFIG_HOME=$1/.home XDG_CACHE_HOME=$1/.home \
        timeout 600 "${godot[@]}" --headless --fixed-fps 60 --path "$1" "${@:3}" >"$log" 2>&1 || status=$?
    if ((status != 0)) || grep -qE 'SCRIPT ERROR|leaked|panic|not implemented' "$log"; then
        cat "$log"
        return 1
    fi
    grep -aE 'passed|^The |bodies:' "$log" || true
}

check_godot() {
    local godot work=$target/godot/projects manifest=bindings/godot/Cargo.toml scene
    need cc:build-essential
    need_godot
    need_gdtoolkit
    (cd bindings/godot && gdformat --check --line-length 120 bench sample tests && gdlint bench sample tests)
    cargo fmt --manifest-path $manifest --check
    DOLMEN_C_LIBRARY=0 cargo clippy --manifest-path $manifest --target-dir "$target/godot" -- -D warnings
    cargo xtask godot --profile dev

    rm -rf "$work"
    godot_project bindings/godot/tests "$work/tests"
    in_godot "$work/tests" "" --script run.gd -- Dolmen
    in_godot "$work/tests" background --script run.gd -- Dolmen
    in_godot "$work/tests" jolt --script run.gd -- Jolt

    godot_project "$target/dist/godot/crane" "$work/crane"
    in_godot "$work/crane" "" --import
    in_godot "$work/crane" "" -- --report

    # Only to see that they run, since this build is not optimized.
    godot_project bindings/godot/bench "$work/bench"
    for scene in pyramids heap ragdolls crowd; do in_godot "$work/bench" "" --script run.gd -- $scene 3; done
}
