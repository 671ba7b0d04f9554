#pragma once

/* A path in a folder of this test's own, which is removed when the test ends. */
const char *scratch_path(const char *name);

/* Gives the text to be freed when the test ends. */
const char *kept(char *text);
