#!/usr/bin/env bash
# Runs `tradegraph optimize hivemind` against a small open model, served by Ollama on loopback.
#
#   scripts/real-model.sh [OPTIONS]   options go to tradegraph, and override the ones below
#   scripts/real-model.sh serve       only runs the server, until Ctrl-C
#
# Needs micromamba, curl and `npm run build`. MODEL, PENALTY, PORT and CACHE may be set.
set -euo pipefail

model=${MODEL:-HuggingFaceTB/SmolLM2-360M-Instruct}
cache=${CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tradegraph/real-model}
cli=$(cd "$(dirname "$0")/.." && pwd)/dist/cli/main.js
name=${model##*/}
export OLLAMA_HOST=127.0.0.1:${PORT:-8089} OLLAMA_MODELS=$cache/models OLLAMA_NO_CLOUD=1 OLLAMA_NUM_PARALLEL=4
ollama=(env "HOME=$cache" "$cache/ollama/bin/ollama")

fail() {
  echo "$1" >&2
  exit 1
}

[[ ${1:-} == serve || -e $cli ]] || fail "Run npm run build first."
mkdir -p "$cache/$name"
if [[ ! -e $cache/ollama/bin/ollama ]]; then
  command -v micromamba >/dev/null || fail "Install micromamba first: https://mamba.readthedocs.io"
  # conda-forge's llama.cpp uses no AVX, and is several times slower than its Ollama.
  micromamba create --yes --quiet --prefix "$cache/ollama" --override-channels -c conda-forge 'ollama=0.24=cpu*' >&2
fi
for file in config.json model.safetensors tokenizer.json tokenizer_config.json; do
  [[ -e $cache/$name/$file ]] && continue
  curl --fail --location --silent --show-error --output "$cache/download" "https://huggingface.co/$model/resolve/main/$file"
  mv "$cache/download" "$cache/$name/$file"
done

"${ollama[@]}" serve >"$cache/server.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
# The log is read, so that another program on this port is never taken for the server.
until grep -qs 'Listening on' "$cache/server.log"; do
  kill -0 "$server" 2>/dev/null || fail "Ollama stopped: see $cache/server.log"
  sleep 0.5
done
if ! "${ollama[@]}" show "$name" >/dev/null 2>&1; then
  # Without a penalty, the default model repeats one phrase until it is cut off. 1 is no penalty.
  printf 'FROM %s\nPARAMETER repeat_penalty %s\nPARAMETER repeat_last_n 128\n' "$cache/$name" "${PENALTY:-1.3}" >"$cache/Modelfile"
  "${ollama[@]}" create "$name" --quantize q8_0 --file "$cache/Modelfile" >>"$cache/server.log" 2>&1
fi

flags=(--model "ollama:$name" --base-url "http://$OLLAMA_HOST/v1" --concurrency 4 --timeout 300)
if [[ ${1:-} == serve ]]; then
  echo "Ready: ${flags[*]}" >&2
  wait "$server"
else
  # Eight days are too few for the default policy, and the threshold makes sure of one edit.
  node "$cli" optimize hivemind "${flags[@]}" --from 2024-03-01 --to 2024-03-12 \
    --policy paper --threshold 100 --handoff signal --calls-per-day 14 \
    --store "$cache/store.db" --out "$cache/report" "$@"
fi
