# Writes the gnuplot scripts of FOLDER as C, so that the program draws from any folder.

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.gp)
set(source "#include \"harness/analysis/figures/plot_scripts.h\"\n\nconst struct plot_script plot_scripts[] = {\n")
foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND source "    {\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
