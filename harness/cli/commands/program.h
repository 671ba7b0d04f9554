#pragma once

#include "harness/cli/arguments/command.h"

/* The whole program, with these experiments. */
enum exit_status program_main(int argc, char **argv, struct suite suite);
