#pragma once

/* Whether a build is still that of its files. A file's stamp is a line that changes whenever the
 * file does, and a build's record has the stamps of all its files. The caller frees these texts. */

#include "harness/core/base/text.h"

/* Empty if the file is missing. */
char *stamp_of(const char *path);
/* Of the files in make's `rule`, but those in the folder `passing`, and of the `others`. Empty if
 * one of the first is newer than the stamp `began`, since it may then not be what was compiled. */
char *stamps_record(char *rule, const char *passing, const char *began, struct words others);
bool stamps_hold(const char *record_path);
