#!/usr/bin/env bash
# man-page.sh PROGRAM
# Prints the man page: man-page.in, with each command's --help at its line @COMMANDS@.
# The program must have both halves, since a missing command has no help.
set -euo pipefail

program=$1
frame=$(dirname "$0")/man-page.in

help_as_roff() {
    awk -F '  +' '
        function italic_capitals(text) { gsub(/[A-Z]+/, "\\fI&\\fR", text); return text }
        $0 == "option" || $2 == "--help" || !NF { next }
        { gsub(/-/, "\\-") }
        NR == 1 { split($0, word, " "); sub(/^warpgauge [a-z]+/, "") }
        NR == 1 { print ".SS " word[2] " \\fR" italic_capitals(substr($0, 2)); next }
        NR == 2 { print toupper(substr($2, 1, 1)) substr($2, 2) ".\n.br"; next }
        $1 != "" { print "\\&" $0; next }
        split($2, option, " ") == 1 { print ".TP\n.B " $2 "\n\\&" $3; next }
        { print ".TP\n.BR " option[1] " \" " italic_capitals(option[2]) "\"\n\\&" $3 }'
}

commands=$("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
echo '.\" Written by scripts/refresh-docs.sh. Edit scripts/man-page.in or the option tables.'
sed '/^@COMMANDS@$/,$d' "$frame"
for command in $commands; do
    "$program" "$command" --help | help_as_roff
done
sed '1,/^@COMMANDS@$/d' "$frame"
