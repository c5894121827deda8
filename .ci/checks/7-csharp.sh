# shellcheck shell=bash disable=SC2154
# The C# library and the Unity package, on .NET and on Mono.
CHECKS+=(csharp csharp_clients)

# Mono's .NET Standard is in mono-devel.
need_dotnet() {
    need mono:mono-runtime mkbundle:mono-devel
    local sdk=$target/dotnet
    if [[ -d $sdk ]] || ! dotnet --list-sdks 2>/dev/null | grep -q '^8\.'; then
        if [[ ! -d $sdk ]] && ! { is_ci && micromamba create -qy -p "$sdk" -c conda-forge dotnet-sdk=8; }; then
            cannot_run "the .NET 8 SDK"
        fi
        export DOTNET_ROOT=$sdk/lib/dotnet
        PATH=$DOTNET_ROOT:$PATH
    fi
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_TieredPGO=0
    export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
}

dotnet_build() { dotnet build --disable-build-servers --configuration Release --verbosity quiet -maxCpuCount:1 "$@"; }

check_csharp() {
    need cc:build-essential
    need_dotnet
    unpack_archive
    export ArtifactsPath=$target/csharp LD_LIBRARY_PATH=$prefix/lib

    # Each block of the manual becomes a file of the tests that have what it uses.
    rm -rf "$ArtifactsPath/manual" && mkdir -p "$ArtifactsPath/manual"
    awk -v folder="$ArtifactsPath/manual" '
        /^```$/ && text { print text > (folder (text ~ /UnityEngine/ ? "/unity-" : "/csharp-") NR ".cs"); text = "" }
        text { text = text $0 "\n" }
        /^```csharp$/ { text = "#pragma warning disable CA1050\n" }' docs/unity.md
    ls "$ArtifactsPath"/manual/{unity,csharp}-*.cs >/dev/null

    local folder
    for folder in bindings/csharp bindings/unity tests/clients/csharp; do
        dotnet format whitespace $folder --folder --verify-no-changes
    done
    dotnet_build bindings/All.proj

    local runtime structs built=$ArtifactsPath/bin
    structs=$(grep -c '^typedef struct' include/dolmen.h)
    for runtime in "dotnet exec --runtimeconfig bindings/csharp/Tests/runtimeconfig.json" mono; do
        echo "on ${runtime%% *}:"
        $runtime "$built/Tests/release/Tests.dll"
        $runtime "$built/UnityTests/release/UnityTests.dll"
        $runtime "$built/Tests/release/Tests.dll" --layout >"$work/layout.c"
        cc -std=c11 -fsyntax-only -I"$prefix/include" "$work/layout.c"
        [[ $(grep -c '^_Static_assert(sizeof(Dolmen' "$work/layout.c") == "$structs" ]]
    done

    # Each line of each release's surface must still be there.
    dotnet exec --runtimeconfig bindings/csharp/Tests/runtimeconfig.json "$built/UnityTests/release/UnityTests.dll" \
        --surface >"$ArtifactsPath/surface.txt"
    for folder in abi/*/; do
        [[ -s ${folder}csharp.txt ]]
        if grep -vFxf "$ArtifactsPath/surface.txt" "${folder}csharp.txt"; then
            echo "those lines of ${folder}csharp.txt were changed or removed" >&2 && return 1
        fi
    done
}

# From the sources in the packed Unity package, so that it is known to hold them.
check_csharp_clients() {
    need_dotnet
    unpack_archive
    local package=$target/dist/unity/org.dolmen.physics project=$work/clients/Dolmen/Dolmen.csproj
    cp -r "$package/Runtime/Library" "$work/clients/Dolmen"
    cp bindings/csharp/Dolmen/Dolmen.csproj "$project"
    cp bindings/nuget.config "$work/"
    dotnet_build "$work/clients/csharp"

    local built=$work/clients/csharp/bin/Release
    cp "$package/Plugins/Linux64/x86_64/libdolmen.so" "$built/net8.0/"
    cp "$package/Plugins/Linux64/x86_64/libdolmen.so" "$built/netstandard2.1/"
    same_hash .NET dotnet "$built/net8.0/Scene.dll"
    same_hash Mono mono "$built/netstandard2.1/Scene.dll"

    # Where the library is linked into the player. Mono then looks in the program itself, as IL2CPP's linker does.
    dotnet_build "$project" -p:DefineConstants=UNITY_IOS --output "$built/netstandard2.1"
    rm "$built/netstandard2.1/libdolmen.so"
    same_hash "Mono, with __Internal" env LD_PRELOAD="$package/Plugins/Linux64/x86_64/libdolmen.so" \
        mono "$built/netstandard2.1/Scene.dll"
}
