#!/usr/bin/env bash
# Builds the .NET samples with the real SDK, offline: build.sh DOTNET_ROOT OUTPUT_FOLDER.
# Each PDB, assembly and package gets a FILE.json with what System.Reflection.Metadata reads in it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$1 out=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HOME=$work DOTNET_ROOT=$root DOTNET_CLI_HOME=$work NUGET_PACKAGES=$work/packages
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1
export DOTNET_NUGET_SIGNATURE_VERIFICATION=false NuGetAudit=false
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_TieredPGO=0 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
dotnet=$root/dotnet
sdk=$(echo "$root"/sdk/*)
references=$(echo "$root"/packs/Microsoft.NETCore.App.Ref/*/ref/*)

mkdir -p "$out"
cp -r "$here"/{retry,app,oracle} "$work"
cp "$sdk"/FSharp/library-packs/FSharp.Core.*.nupkg "$out"
cat >"$work/nuget.config" <<EOF
<configuration><packageSources><clear /><add key="samples" value="$out" /></packageSources></configuration>
EOF

# Packages. The build sees one file with CRLF, as a checkout on Windows has it, while the commit has LF.
cd "$work/retry"
git init --quiet
git remote add origin https://github.com/acme/retry.git
printf "bin\nobj\n" >.gitignore
git add .
git -c user.name=Sample -c user.email=sample@example.org commit --quiet --message Sample
git rev-parse HEAD >"$out/commit"
sed -i 's/$/\r/' Waits/*.cs
"$dotnet" pack --verbosity quiet --output "$out" -p:IncludeSymbols=true
cp bin/Release/*/Acme.Retry.{dll,pdb} "$out"
rm -r bin obj/Release
"$dotnet" pack --verbosity quiet --output "$out" -p:PackageId=Acme.Embedded -p:DebugType=embedded

# The lock file, whose hashes are NuGet's own. FSharp.Core is signed.
cd "$work/app"
"$dotnet" restore --verbosity quiet
cp App.csproj packages.lock.json "$out"

csc() {
    "$dotnet" "$sdk/Roslyn/bincore/csc.dll" -nologo -deterministic -pathmap:"$work=/_" -lib:"$references" \
        -r:System.Runtime.dll "$@"
}

# SHA-1, Windows paths, and a map with an exact entry and nested prefixes.
cd "$work/retry"
cat >map.json <<'EOF'
{"documents": {
  "c:\\src\\*": "https://example.org/all/*?raw",
  "C:\\src\\Waits\\*": "https://example.org/waits/*",
  "C:\\src\\Policy.cs": "https://example.org/exact.cs"
}}
EOF
"$dotnet" "$sdk/Roslyn/bincore/csc.dll" -nologo -deterministic -pathmap:"$work/retry=C:\\src" -r:"$references/System.Runtime.dll" \
    -target:library -debug:portable -checksumalgorithm:sha1 -sourcelink:map.json -out:"$out/Windows.dll" Policy.cs Waits/*.cs

# Enough of everything that indexes into tables and heaps take four bytes, in a 64-bit assembly.
for file in $(seq 60); do
    {
        echo "class Größe$file {"
        seq -f 'int M%g(int a) { var b = a; return b; }' 40
        echo "}"
    } >"Größe$file.cs"
done
awk 'BEGIN { print "class Long { const string Text = \"\";"; for (n = 0; n < 9000; n++) print "// " rand() rand(); print "}" }' >Long.cs
echo "class Short { }" >Short.cs
csc -target:library -platform:x64 -debug:embedded -embed:Long.cs,Short.cs -out:"$out/Large.dll" Größe*.cs Long.cs Short.cs

cd "$work/oracle"
csc -out:Oracle.dll -r:System.{Collections,Collections.Immutable,IO.Compression,IO.Compression.ZipFile,Linq,Memory}.dll \
    -r:System.{Reflection.Metadata,Security.Cryptography,Text.Json}.dll Oracle.cs
echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}' >Oracle.runtimeconfig.json
"$dotnet" Oracle.dll "$out"/*.{dll,pdb,nupkg,snupkg}
