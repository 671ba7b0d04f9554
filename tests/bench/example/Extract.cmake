# Writes the files of CONTRIBUTING.md's worked example under FOLDER, as they stand in its text: each is
# the first fenced block after the paragraph that begins with its path. The figure's script joins
# copies of the others.

file(READ ${SOURCE}/CONTRIBUTING.md page)

function(drop_through marker path)
    string(FIND "${text}" "${marker}" at)
    if(at EQUAL -1)
        message(FATAL_ERROR "CONTRIBUTING.md no longer gives the text of ${path}")
    endif()
    string(LENGTH "${marker}" length)
    math(EXPR at "${at} + ${length}")
    string(SUBSTRING "${text}" ${at} -1 text)
    set(text "${text}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${FOLDER}/plots)
file(COPY ${SOURCE}/plots DESTINATION ${FOLDER} FILES_MATCHING PATTERN *.gp)
foreach(path IN LISTS PATHS)
    set(text "${page}")
    drop_through("\n\n`${path}`" ${path})
    drop_through("\n```" ${path})
    drop_through("\n" ${path})
    string(FIND "${text}" "\n```" end)
    string(SUBSTRING "${text}" 0 ${end} text)
    file(WRITE ${FOLDER}/${path} "${text}\n")
endforeach()
