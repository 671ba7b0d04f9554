#!/usr/bin/env bash
# Stands in for nvcc with the host's compiler, and writes its rule for make as nvcc does.
set -euo pipefail

options=() rule=''
while (($#)); do
    case $1 in
    -X* | -gencode* | -G | -MD) ;;
    -MF) rule=$2 && shift ;;
    *) options+=("$1") ;;
    esac
    shift
done
c++ -x c++ -fPIC -fvisibility=hidden -Wall -Wextra -Werror -I "$(dirname "$0")" "${options[@]}" -O0 ${rule:+-MD -MT built -MF "$rule"}
[[ -z $rule ]] || sed -i -E 's/([^\\:]) \//\1 \\\n \//g; 1s/:/ :/' "$rule"
