#!/usr/bin/env bash
# whorl-plot. Python runs the zip archive that follows this script. `--python` names that Python.
# The first python3 on PATH is often a version manager's bare one, so each gets its turn. Then come
# those that ./run makes.
probe='import importlib.metadata as m, importlib.util as u, sys
found = all(map(u.find_spec, ["h5py", "matplotlib", "pandas", "xarray", "yaml"]))
sys.exit(not found or sys.version_info < (3, 10) or m.version("xarray").startswith(("0.", "2022")))'
here=$(dirname "$(readlink -f "$0")")
mapfile -t pythons < <(type -ap python3)
for python in "${pythons[@]}" "$here/plot-venv/bin/python3" "$here/../.conda/bin/python3"; do
    if "$python" -c "$probe" 2>/dev/null; then
        [[ ${1:-} == --python ]] && echo "$python" && exit
        exec "$python" "$0" "$@"
    fi
done
echo "whorl-plot: no python3 on PATH has what it needs. Whorl's ./run build installs that, as does" \
    "pip install h5py matplotlib pandas pyyaml 'xarray>=2023.1'" >&2
exit 2
