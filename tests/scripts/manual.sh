#!/usr/bin/env bash
# manual.sh PROGRAM
# The man page and bash completion against the program's --help, and the docs against its output.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

program=$1
page=$(sed 's/\\-/-/g' "$source_folder/docs/warpgauge.1")
# shellcheck source=scripts/completion.bash
source "$source_folder/scripts/completion.bash"

mapfile -t commands < <("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
# Those of a half that this build lacks have no help.
mapfile -t built < <(for command in "${commands[@]}"; do
    ! "$program" "$command" --help >/dev/null 2>&1 || echo "$command"
done)
[[ ${#built[@]} -gt 0 ]] || fail "no command has help"

options_of() {
    "$program" "$1" --help | sed -nE 's/^  (--[a-z0-9-]+).*/\1/p' | sort
}

# What Tab offers for the last of these words.
offered() {
    COMP_WORDS=("$program" "$@")
    COMP_CWORD=$#
    _warpgauge "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort
}

sorted() {
    printf '%s\n' "$@" | sort
}

test_the_man_page_is_not_stale() {
    if [[ ${built[*]} != "${commands[*]}" ]]; then
        expect_status 1 "$source_folder/scripts/man-page.sh" "$program"
        return
    fi
    "$source_folder/scripts/man-page.sh" "$program" | diff "$source_folder/docs/warpgauge.1" - ||
        fail "docs/warpgauge.1 is stale: run scripts/refresh-docs.sh"
}

test_each_section_has_the_options_of_its_command_and_no_other() {
    for command in "${built[@]}"; do
        expect_equal "$(awk -v command="$command" 'BEGIN { print "--help" }
            /^\.S[HS]/ { inside = $2 == command }
            inside && tagged { print $2 }
            { tagged = $1 == ".TP" }' <<<"$page" | sort)" "$(options_of "$command")"
    done
}

test_completion_offers_every_command_and_option() {
    expect_equal "$(offered '')" "$(sorted "${commands[@]}" --help --version)"
    expect_equal "$(offered comp)" compare
    for command in "${built[@]}"; do
        expect_equal "$(offered "$command" --)" "$(options_of "$command")"
    done
}

test_completion_offers_experiments_with_their_variants_and_axes() {
    if [[ " ${built[*]} " != *' list '* ]]; then
        expect_equal "$(offered run str)" ''
        return
    fi
    cd "$scratch"
    expect_equal "$(offered run --quick '')" "$("$program" list | sed '1d; s/ .*//' | sort)"
    expect_equal "$(offered list stri)" stride
    touch mine.{cu,o}
    expect_equal "$(offered run mine)" mine.cu
    expect_equal "$(offered run stride --variant g)" gather
    expect_equal "$(offered run stride --set el)" element_bytes=
    expect_equal "$(offered run stride --set stride = '')" ''
    expect_equal "$(offered run --device '')" all
    expect_equal "$(offered run --seed '')" ''
}

test_completion_offers_choices_and_paths() {
    cd "$scratch"
    mkdir 'my run'
    touch my.html
    expect_equal "$(offered compare --format '')" "$(sorted csv latex markdown table)"
    expect_equal "$(offered plot --format = p)" "$(sorted pdf png)"
    expect_equal "$(offered plot --out my)" 'my run'
    expect_equal "$(offered report --out my.)" my.html
    expect_equal "$(offered show 'my ')" 'my run'
    expect_equal "$(offered check --format '')" "$(sorted csv prometheus table)"
    expect_equal "$(offered check --against my)" 'my run'
}

test_the_readme_and_the_tutorials_show_what_the_program_gives() {
    [[ " ${built[*]} " == *' show '* ]] || return 0
    local data=$source_folder/tests/data file line words
    cd "$scratch"
    mkdir build
    ln -s "$source_folder/tests" tests
    ln -s "$data/tutorial/slow" "$data/tutorial/cured" build
    ln -s "$data/captures/sync-slow" build/before
    ln -s "$data/captures/sync-cured" build/after
    for file in README.md docs/{tutorial,pytorch,own}.md; do
        grep '^\$ build/warpgauge ' "$source_folder/$file" >commands
        while read -r line; do
            read -ra words <<<"$line"
            expect_equal "$(awk -v first="$line" '/^```/ { inside = 0 } inside; $0 == first { inside = 1 }' "$source_folder/$file")" \
                "$("$program" "${words[@]:2}")"
        done <commands
    done
}

run_tests
