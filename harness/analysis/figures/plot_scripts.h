#pragma once

struct plot_script {
    const char *name;
    const unsigned char *text;
};

/* The files of plots/, which the build embeds. The list ends at a NULL name. */
extern const struct plot_script plot_scripts[];
