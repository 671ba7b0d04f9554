#pragma once

/* The build generates both. The commit is empty outside a git checkout. */
extern const char program_version[], program_commit[];
