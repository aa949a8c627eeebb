#!/bin/sh
# Usage: wine.sh WINE FOLDER GOLDRAST EXAMPLE...
# Runs FOLDER/window_win32.exe and each FOLDER/EXAMPLE.exe on FOLDER/d3d9.dll, in a Wine prefix and an X server of
# their own. The examples must give the hashes of the goldens. GOLDRAST is the native command.
set -eu

wine=$1 folder=$(realpath "$2") goldrast=$(realpath "$3")
shift 3
for tool in "$wine" Xvfb; do
    command -v "$tool" >/dev/null || { echo "$tool is missing: run 'make deps-all'" >&2; exit 2; }
done

export WINEPREFIX="$folder/wine-prefix" WINEDEBUG=-all
export WINEDLLOVERRIDES='d3d9=n;mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
run=$folder/run
rm -rf "$run"
mkdir -p "$run"
mkfifo "$run/display"
Xvfb -displayfd 1 -screen 0 1024x768x24 -nolisten tcp -noreset >"$run/display" 2>/dev/null &
server=$!
trap 'wineserver --kill || true; kill $server' EXIT
trap 'exit 2' INT TERM
read -r display <"$run/display"
export DISPLAY=":$display"

# A virtual desktop has the modes and the focus that Xvfb lacks.
if [ ! -f "$WINEPREFIX/ready" ]; then
    key='HKCU\Software\Wine\Explorer'
    "$wine" reg add "$key" /v Desktop /d Default /f >/dev/null
    "$wine" reg add "$key\\Desktops" /v Default /d 1024x768 /f >/dev/null
    wineserver --wait
    touch "$WINEPREFIX/ready"
fi

status=0
timeout 120 "$wine" "$folder/window_win32.exe" >"$run/window.log" || status=1
cat "$run/window.log"
grep -q '^released at exit' "$run/window.log" || status=1
[ $status = 0 ] || echo "$folder/window_win32.exe FAILED" >&2

# goldens.sh is given scripts that stand in for the native programs.
ln -s "$goldrast" "$run/goldrast"
for name; do
    cat >"$run/$name" <<END
#!/bin/sh
timeout 300 "$wine" "$folder/$name.exe" "\$@" >"$run/$name.log" && tr -d '\r' <"$run/$name.log"
END
    chmod +x "$run/$name"
    shift
    set -- "$@" "$run/$name"
done
sh mk/goldens.sh check "$run" "$@" || status=1
echo "Again, with SSE2 and three threads:"
GOLDRAST_ISA=sse2 GOLDRAST_THREADS=3 sh mk/goldens.sh check "$run" "$@" || status=1
exit $status
