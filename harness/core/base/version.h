#pragma once

/* The build generates both. The commit is empty outside a git checkout. */
extern const char program_version[], program_commit[];

/* nvcc's options beyond the project's own, without those that hold a path. */
extern const char kernel_build_flags[];
