#!/usr/bin/env bash
# write-sass.sh CUOBJDUMP LIBRARY FOLDER
# Writes each kernel's machine code as FOLDER/sm_90/name.sass. The arguments of a template follow
# the name, as in barrier_rounds.0.16.sass.
set -euo pipefail

cuobjdump=$1 library=$2 folder=$3
if [[ ! -x $cuobjdump ]]; then
    echo "cuobjdump was not found: install the toolkit's cuda-cuobjdump and cuda-nvdisasm" >&2
    exit 1
fi
# cuobjdump runs nvdisasm, which lies beside it.
PATH=$(dirname "$cuobjdump"):$PATH
rm -rf "$folder"
mkdir -p "$folder"

"$cuobjdump" --dump-resource-usage --dump-sass "$library" | c++filt | (cd "$folder" && awk '
    function short_name(text) {
        sub(/^ *(void )?/, "", text)
        gsub(/\(anonymous namespace\)::/, "", text)
        sub(/\([^()]*\):?$/, "", text)
        gsub(/\([^()]*\)|[> ]/, "", text)
        gsub(/[<,]/, ".", text)
        while (match(text, /\.[0-9]+ul?/)) {
            number = substr(text, RSTART, RLENGTH)
            sub(/ul?$/, "", number)
            text = substr(text, 1, RSTART - 1) number substr(text, RSTART + RLENGTH)
        }
        return text
    }
    /^arch = / {
        architecture = $3
        if (!made[architecture]++)
            system("mkdir -p " architecture)
    }
    /^ Function .*:$/ { name = short_name(substr($0, 11)) }
    /^ +REG:/ { usage[name] = $1 " " $2 " " $3 }
    /^\t+Function : / {
        close(file)
        name = short_name(substr($0, index($0, ":") + 1))
        file = architecture "/" name ".sass"
        print "// " name " " architecture " " usage[name] >file
    }
    /^ +\/\*[0-9a-f]+\*\/ +[^ \/]/ {
        sub(/ *\/\* 0x[0-9a-f]+ \*\/ *$/, "")
        sub(/^ +/, "")
        print >file
    }
')
