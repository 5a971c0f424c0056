#!/usr/bin/env bash
# whorl-plot. Python runs the zip archive that follows this script.
# The first python3 on PATH is often a version manager's bare one, so each gets its turn.
probe='import importlib.util as u; exit(not all(map(u.find_spec, ["h5py", "matplotlib"])))'
mapfile -t pythons < <(type -ap python3)
for python in "${pythons[@]}"; do
    "$python" -c "$probe" 2>/dev/null && exec "$python" "$0" "$@"
done
echo "whorl-plot: no python3 on PATH has h5py and matplotlib" >&2
exit 2
