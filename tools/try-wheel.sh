#!/usr/bin/env bash
# Installs the wheel as a stranger would, with no extras, and runs each command outside the checkout.
# Usage: try-wheel.sh PYTHON [OPTIONS OF soi verify]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir source
cp -R "$root"/{pyproject.toml,README.md,soi_verified,proofs} source/
"$1" -m venv env
env/bin/pip wheel --quiet --no-deps ./source
rm -r source
env/bin/pip install --quiet --constraint "$root/constraints.txt" ./*.whl
cp "$root"/docs/examples/* .

soi() {
    echo "soi $*" >&2
    env/bin/soi "$@" >/dev/null
}
soi verify --html report.html "${@:2}"
soi explain spheres.lipschitz --latex
soi prove "log(x) <= x - 1" --given "x > 0"
soi predict petals.csv flowers.csv --positive versicolor
soi check spheres_numpy:discriminant
soi vectors
soi bound iris-means.csv iris.csv --positive setosa --domain 0:8
soi fit iris.csv -o chosen.csv --positive setosa
soi bound chosen.csv iris.csv --positive setosa
soi neighbors iris.csv iris-means.csv -k 3 -o nearest.csv
soi compare iris.csv iris-means.csv nearest.csv --returns nearest
soi risk three-classes.toml

message=$(env/bin/soi predict petals.csv flowers.csv --positive versicolor --plot a.png 2>&1) && exit 1
[[ $message == "soi: "*"pip install '.[plot]'" ]]
echo "The wheel works."
