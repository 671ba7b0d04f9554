# shellcheck shell=bash
# Completion for warpgauge. The words come from the program's --help and `list`, so they are those
# of the version at hand.

# The first word of each row of the table whose header starts with $1.
_warpgauge_rows() {
    awk -v header="$1" '!NF { inside = 0 } inside { print $1 } $1 == header && !seen++ { inside = 1 }'
}

# The variants or axes of the experiments named so far.
_warpgauge_keys() {
    local word
    for word in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do
        [[ $word == -* || $word == *.cu ]] || "$program" list "$word" 2>/dev/null | _warpgauge_rows "$1"
    done
}

_warpgauge_recorded_runs() {
    local file run
    file=$(command -v "$program") && file=$(readlink -f "$file") || return
    for run in "${file%/*}"/../{share/warpgauge/,}results/{h100,h200}; do
        [[ ! -d $run ]] || echo "${run##*/}"
    done
}

_warpgauge_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$typed")
}

_warpgauge_offer_paths() {
    compopt -o filenames 2>/dev/null
    _warpgauge_offer "$@"
}

# $1 is the option, and $2 what --help calls its value.
_warpgauge_offer_values() {
    case $1:$2 in
    --variant:*) _warpgauge_offer -W "$(_warpgauge_keys variant)" ;;
    --set:*)
        compopt -o nospace 2>/dev/null
        _warpgauge_offer -S = -W "$(_warpgauge_keys axis)"
        ;;
    *:DIR) _warpgauge_offer_paths -d ;;
    *:RUN)
        _warpgauge_offer -W "$(_warpgauge_recorded_runs)"
        _warpgauge_offer_paths -d
        ;;
    *:FILE) _warpgauge_offer_paths -f ;;
    --only:EXPERIMENT) _warpgauge_offer -W overview ;;&
    *:EXPERIMENT*) _warpgauge_offer -W "$("$program" list 2>/dev/null | _warpgauge_rows experiment)" ;;
    *) _warpgauge_offer -W "$(tr '|' '\n' <<<"$2" | grep '^[a-z]')" ;;
    esac
}

_warpgauge() {
    local program=${1/#\~\//$HOME/} typed=$2 previous=$3 help value
    COMPREPLY=()
    if [[ $COMP_CWORD -eq 1 ]]; then
        _warpgauge_offer -W "$("$program" --help | _warpgauge_rows command) --help --version"
        return
    fi
    # Bash splits --format=csv into three words.
    if [[ $previous == = || ${COMP_WORDS[COMP_CWORD]} == = ]]; then
        [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
        [[ $previous == --* ]] || return 0
    fi
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
    value=$(awk -F '  +' -v option="$previous" 'split($2, word, " ") == 2 && word[1] == option { print word[2] }' <<<"$help")
    if [[ $previous == -- ]]; then
        _warpgauge_offer -c
    elif [[ " ${COMP_WORDS[*]:2:COMP_CWORD-2} " == *' -- '* ]]; then
        _warpgauge_offer_paths -f
    elif [[ $previous == --* && $value ]]; then
        _warpgauge_offer_values "$previous" "$value"
    elif [[ $typed == -* ]]; then
        _warpgauge_offer -W "$(_warpgauge_rows option <<<"$help")"
    elif [[ ${help%%$'\n'*} == *EXPERIMENT* ]]; then
        _warpgauge_offer_values '' EXPERIMENT
        [[ ${help%%$'\n'*} != *FILE.cu* ]] || _warpgauge_offer_paths -o plusdirs -f -X '!*.cu'
    elif [[ ${help%%$'\n'*} == *CAPTURE* ]]; then
        _warpgauge_offer_paths -d
    elif [[ ${help%%$'\n'*} == *RUN* ]]; then
        _warpgauge_offer -W "$(_warpgauge_recorded_runs)"
        _warpgauge_offer_paths -f
    fi
}

complete -F _warpgauge warpgauge
